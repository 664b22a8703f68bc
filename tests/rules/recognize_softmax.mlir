// rule: recognize_softmax

func.func @first_axis(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %m = stablehlo.reduce(%x init: %n) applies stablehlo.maximum across dimensions = [0] : (tensor<3x3xf32>, tensor<f32>) -> tensor<3xf32>
  %s = stablehlo.subtract %x, %m : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  %e = stablehlo.exponential %s : tensor<3x3xf32>
  %t = stablehlo.reduce(%e init: %z) applies stablehlo.add across dimensions = [0] : (tensor<3x3xf32>, tensor<f32>) -> tensor<3xf32>
  %y = stablehlo.divide %e, %t : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %y : tensor<3x3xf32>
}
//> - %1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %2 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %6 = stablehlo.reduce %0, %1 applies stablehlo.maximum {dimensions = [0]} : tensor<3xf32>
//> - %7 = stablehlo.subtract %0, %6 : tensor<3x3xf32>
//> - %8 = stablehlo.exponential %7 : tensor<3x3xf32>
//> - %12 = stablehlo.reduce %8, %2 applies stablehlo.add {dimensions = [0]} : tensor<3xf32>
//> - %13 = stablehlo.divide %8, %12 : tensor<3x3xf32>
//> + %13 = layer.softmax %0 {axis = 0} : tensor<3x3xf32>

func.func @sum_along_the_other_axis_stays(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %e = stablehlo.exponential %x : tensor<3x3xf32>
  %t = stablehlo.reduce(%e init: %z) applies stablehlo.add across dimensions = [1] : (tensor<3x3xf32>, tensor<f32>) -> tensor<3xf32>
  %y = stablehlo.divide %e, %t : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %y : tensor<3x3xf32>
}
//> unchanged

func.func @shared_exponential(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %e = stablehlo.exponential %x : tensor<3xf32>
  %t = stablehlo.reduce(%e init: %z) applies stablehlo.add across dimensions = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  %y = stablehlo.divide %e, %t : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return %y, %e : tensor<3xf32>, tensor<3xf32>
}
//> refused: the exponential has other users, so it would be computed twice
