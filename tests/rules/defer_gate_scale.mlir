// rule: defer_gate_scale

func.func @relu6(%x: tensor<1x2xf32>, %y: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.constant dense<6.0> : tensor<f32>
  %2 = stablehlo.clamp %0, %x, %1 : (tensor<f32>, tensor<1x2xf32>, tensor<f32>) -> tensor<1x2xf32>
  %3 = stablehlo.constant dense<6.0> : tensor<f32>
  %4 = stablehlo.divide %2, %3 : (tensor<1x2xf32>, tensor<f32>) -> tensor<1x2xf32>
  %5 = stablehlo.multiply %4, %y : (tensor<1x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %6 = stablehlo.constant dense<[[-1.8, 1.0], [-1.6, 1.6]]> : tensor<2x2xf32>
  %7 = stablehlo.constant dense<[-0.9, -0.2]> : tensor<2xf32>
  %8 = tfl.fully_connected %5, %6, %7 : tensor<3x2xf32>
  return %8 : tensor<3x2xf32>
}
//> - %2 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %3 = stablehlo.constant dense<6.0> : tensor<f32>
//> - %4 = stablehlo.clamp %2, %0, %3 : tensor<1x2xf32>
//> - %5 = stablehlo.constant dense<6.0> : tensor<f32>
//> - %6 = stablehlo.divide %4, %5 : tensor<1x2xf32>
//> - %7 = stablehlo.multiply %6, %1 : tensor<3x2xf32>
//> + %11 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %12 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %13 = stablehlo.multiply %0, %12 : tensor<1x2xf32>
//> + %14 = stablehlo.constant dense<6.0> : tensor<f32>
//> + %15 = stablehlo.clamp %11, %13, %14 : tensor<1x2xf32>
//> + %16 = stablehlo.multiply %15, %1 : tensor<3x2xf32>
//> + %17 = stablehlo.constant dense<6.0> : tensor<f32>
//> + %7 = stablehlo.divide %16, %17 : tensor<3x2xf32>

func.func @unit_range(%x: tensor<3x2xf32>, %y: tensor<1x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<[[-1.8, -1.7], [-1.3, 0.4]]> : tensor<2x2xf32>
  %1 = stablehlo.constant dense<[-0.2, -0.3]> : tensor<2xf32>
  %2 = tfl.fully_connected %y, %0, %1 : tensor<1x2xf32>
  %3 = stablehlo.constant dense<0.0> : tensor<f32>
  %4 = stablehlo.constant dense<1.0> : tensor<f32>
  %5 = stablehlo.clamp %3, %2, %4 : (tensor<f32>, tensor<1x2xf32>, tensor<f32>) -> tensor<1x2xf32>
  %6 = stablehlo.multiply %x, %5 : (tensor<3x2xf32>, tensor<1x2xf32>) -> tensor<3x2xf32>
  %7 = stablehlo.constant dense<[[0.6, -0.7], [0.8, 1.1]]> : tensor<2x2xf32>
  %8 = stablehlo.constant dense<[-0.3, 0.4]> : tensor<2xf32>
  %9 = tfl.fully_connected %6, %7, %8 : tensor<3x2xf32>
  return %9 : tensor<3x2xf32>
}
//> - %5 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %6 = stablehlo.constant dense<1.0> : tensor<f32>
//> - %7 = stablehlo.clamp %5, %4, %6 : tensor<1x2xf32>
//> - %8 = stablehlo.multiply %0, %7 : tensor<3x2xf32>
//> + %12 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %13 = stablehlo.constant dense<6.0> : tensor<f32>
//> + %14 = stablehlo.multiply %4, %13 : tensor<1x2xf32>
//> + %15 = stablehlo.constant dense<6.0> : tensor<f32>
//> + %16 = stablehlo.clamp %12, %14, %15 : tensor<1x2xf32>
//> + %17 = stablehlo.multiply %16, %0 : tensor<3x2xf32>
//> + %18 = stablehlo.constant dense<6.0> : tensor<f32>
//> + %8 = stablehlo.divide %17, %18 : tensor<3x2xf32>

func.func @no_layer(%x: tensor<1x2xf32>, %y: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.constant dense<6.0> : tensor<f32>
  %2 = stablehlo.clamp %0, %x, %1 : (tensor<f32>, tensor<1x2xf32>, tensor<f32>) -> tensor<1x2xf32>
  %3 = stablehlo.constant dense<6.0> : tensor<f32>
  %4 = stablehlo.divide %2, %3 : (tensor<1x2xf32>, tensor<f32>) -> tensor<1x2xf32>
  %5 = stablehlo.multiply %4, %y : (tensor<1x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %5 : tensor<3x2xf32>
}
//> unchanged
