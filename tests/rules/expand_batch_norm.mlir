// rule: expand_batch_norm

func.func @inference(%x: tensor<2x3x2xf32>) -> tensor<2x3x2xf32> {
  %s = stablehlo.constant dense<[1.4, -1.5, 1.2]> : tensor<3xf32>
  %o = stablehlo.constant dense<[-0.8, 0.9, 1.9]> : tensor<3xf32>
  %m = stablehlo.constant dense<[-0.3, 1.1, -0.5]> : tensor<3xf32>
  %v = stablehlo.constant dense<[0.5, 1.0, 2.0]> : tensor<3xf32>
  %y = "stablehlo.batch_norm_inference"(%x, %s, %o, %m, %v) <{epsilon = 1.0e-3 : f32, feature_index = 1 : i64}> : (tensor<2x3x2xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3x2xf32>
  return %y : tensor<2x3x2xf32>
}
//> - %1 = stablehlo.constant dense<[1.4, -1.5, 1.2]> : tensor<3xf32>
//> - %2 = stablehlo.constant dense<[-0.8, 0.9, 1.9]> : tensor<3xf32>
//> - %3 = stablehlo.constant dense<[-0.3, 1.1, -0.5]> : tensor<3xf32>
//> - %4 = stablehlo.constant dense<[0.5, 1.0, 2.0]> : tensor<3xf32>
//> - %5 = stablehlo.batch_norm_inference %0, %1, %2, %3, %4 {epsilon = 0.001 : f32, feature_index = 1} : tensor<2x3x2xf32>
//> + %7 = stablehlo.constant dense<[[[-0.3], [1.1], [-0.5]]]> : tensor<1x3x1xf32>
//> + %8 = stablehlo.subtract %0, %7 : tensor<2x3x2xf32>
//> + %17 = stablehlo.constant dense<[[[1.9779221], [-1.4992505], [0.84831613]]]> : tensor<1x3x1xf32>
//> + %18 = stablehlo.multiply %8, %17 : tensor<2x3x2xf32>
//> + %20 = stablehlo.constant dense<[[[-0.8], [0.9], [1.9]]]> : tensor<1x3x1xf32>
//> + %5 = stablehlo.add %18, %20 : tensor<2x3x2xf32>

func.func @training(%x: tensor<4x3xf32>, %s: tensor<3xf32>, %o: tensor<3xf32>) -> (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %y:3 = "stablehlo.batch_norm_training"(%x, %s, %o) <{epsilon = 1.0e-3 : f32, feature_index = 1 : i64}> : (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return %y#0, %y#1, %y#2 : tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>
}
//> - %3, %4, %5 = stablehlo.batch_norm_training %0, %1, %2 {epsilon = 0.001 : f32, feature_index = 1} : tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>
//> + %9 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %10 = stablehlo.reduce %0, %9 applies stablehlo.add {dimensions = [0]} : tensor<3xf32>
//> + %13 = stablehlo.constant dense<4.0> : tensor<f32>
//> + %4 = stablehlo.divide %10, %13 : tensor<3xf32>
//> + %15 = stablehlo.reshape %4 : tensor<1x3xf32>
//> + %16 = stablehlo.subtract %0, %15 : tensor<4x3xf32>
//> + %17 = stablehlo.multiply %16, %16 : tensor<4x3xf32>
//> + %21 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %22 = stablehlo.reduce %17, %21 applies stablehlo.add {dimensions = [0]} : tensor<3xf32>
//> + %25 = stablehlo.constant dense<4.0> : tensor<f32>
//> + %5 = stablehlo.divide %22, %25 : tensor<3xf32>
//> + %27 = stablehlo.reshape %4 : tensor<1x3xf32>
//> + %28 = stablehlo.subtract %0, %27 : tensor<4x3xf32>
//> + %29 = stablehlo.constant dense<0.001> : tensor<f32>
//> + %30 = stablehlo.add %5, %29 : tensor<3xf32>
//> and 6 more lines

func.func @gradient(%x: tensor<4x3xf32>, %s: tensor<3xf32>, %m: tensor<3xf32>, %g: tensor<4x3xf32>) -> (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %v = stablehlo.constant dense<[0.5, 1.0, 2.0]> : tensor<3xf32>
  %y:3 = "stablehlo.batch_norm_grad"(%x, %s, %m, %v, %g) <{epsilon = 1.0e-3 : f32, feature_index = 1 : i64}> : (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<4x3xf32>) -> (tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return %y#0, %y#1, %y#2 : tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>
}
//> - %4 = stablehlo.constant dense<[0.5, 1.0, 2.0]> : tensor<3xf32>
//> - %5, %6, %7 = stablehlo.batch_norm_grad %0, %1, %2, %4, %3 {epsilon = 0.001 : f32, feature_index = 1} : tensor<4x3xf32>, tensor<3xf32>, tensor<3xf32>
//> + %12 = stablehlo.constant dense<[1.4128015, 0.99950033, 0.7069301]> : tensor<3xf32>
//> + %13 = stablehlo.reshape %2 : tensor<1x3xf32>
//> + %14 = stablehlo.subtract %0, %13 : tensor<4x3xf32>
//> + %16 = stablehlo.constant dense<[[1.4128015, 0.99950033, 0.7069301]]> : tensor<1x3xf32>
//> + %17 = stablehlo.multiply %14, %16 : tensor<4x3xf32>
//> + %21 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %22 = stablehlo.reduce %3, %21 applies stablehlo.add {dimensions = [0]} : tensor<3xf32>
//> + %25 = stablehlo.constant dense<4.0> : tensor<f32>
//> + %26 = stablehlo.divide %22, %25 : tensor<3xf32>
//> + %27 = stablehlo.reshape %26 : tensor<1x3xf32>
//> + %28 = stablehlo.subtract %3, %27 : tensor<4x3xf32>
//> + %29 = stablehlo.multiply %3, %17 : tensor<4x3xf32>
//> + %33 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %34 = stablehlo.reduce %29, %33 applies stablehlo.add {dimensions = [0]} : tensor<3xf32>
//> and 13 more lines
