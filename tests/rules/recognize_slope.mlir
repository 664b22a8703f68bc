// rule: recognize_slope

func.func @selected(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.compare GE, %x, %0 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xi1>
  %2 = stablehlo.constant dense<0.2> : tensor<f32>
  %3 = stablehlo.multiply %x, %2 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %4 = stablehlo.select %1, %x, %3 : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %4 : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %2 = stablehlo.compare %0, %1 {comparison_direction = GE} : tensor<2x3xi1>
//> - %3 = stablehlo.constant dense<0.2> : tensor<f32>
//> - %4 = stablehlo.multiply %0, %3 : tensor<2x3xf32>
//> - %5 = stablehlo.select %2, %0, %4 : tensor<2x3xf32>
//> + %5 = tfl.leaky_relu %0 {alpha = 0.2 : f32} : tensor<2x3xf32>

func.func @per_channel(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.compare LT, %x, %0 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xi1>
  %2 = stablehlo.constant dense<[-0.6, 0.0, 0.2]> : tensor<3xf32>
  %3 = stablehlo.multiply %x, %2 : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %4 = stablehlo.select %1, %3, %x : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %4 : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %2 = stablehlo.compare %0, %1 {comparison_direction = LT} : tensor<2x3xi1>
//> - %4 = stablehlo.multiply %0, %3 : tensor<2x3xf32>
//> - %5 = stablehlo.select %2, %4, %0 : tensor<2x3xf32>
//> + %5 = tfl.prelu %0, %3 : tensor<2x3xf32>

func.func @maximum(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<0.1> : tensor<f32>
  %1 = stablehlo.multiply %x, %0 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %2 = stablehlo.maximum %x, %1 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<0.1> : tensor<f32>
//> - %2 = stablehlo.multiply %0, %1 : tensor<2x3xf32>
//> - %3 = stablehlo.maximum %0, %2 : tensor<2x3xf32>
//> + %3 = tfl.leaky_relu %0 {alpha = 0.1 : f32} : tensor<2x3xf32>

func.func @two_halves(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.maximum %x, %0 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %2 = stablehlo.constant dense<0.0> : tensor<f32>
  %3 = stablehlo.minimum %x, %2 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %4 = stablehlo.constant dense<[0.7, -1.0, -1.5]> : tensor<3xf32>
  %5 = stablehlo.multiply %3, %4 : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %6 = stablehlo.add %1, %5 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %6 : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %2 = stablehlo.maximum %0, %1 : tensor<2x3xf32>
//> - %3 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %4 = stablehlo.minimum %0, %3 : tensor<2x3xf32>
//> - %6 = stablehlo.multiply %4, %5 : tensor<2x3xf32>
//> - %7 = stablehlo.add %2, %6 : tensor<2x3xf32>
//> + %7 = tfl.prelu %0, %5 : tensor<2x3xf32>

func.func @zero(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.compare GT, %x, %0 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xi1>
  %2 = stablehlo.constant dense<0.0> : tensor<f32>
  %3 = stablehlo.select %1, %x, %2 : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %2 = stablehlo.compare %0, %1 {comparison_direction = GT} : tensor<2x3xi1>
//> - %3 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %4 = stablehlo.select %2, %0, %3 : tensor<2x3xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %4 = stablehlo.maximum %0, %5 : tensor<2x3xf32>

func.func @steep_maximum(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<2.0> : tensor<f32>
  %1 = stablehlo.multiply %x, %0 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %2 = stablehlo.maximum %x, %1 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}
//> unchanged
