// rule: center_variance

func.func @floored(%x: tensor<3x4xf32>) -> tensor<3x1xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = tfl.mean %x, %0 {keep_dims = true} : tensor<3x1xf32>
  %2 = stablehlo.multiply %x, %x : (tensor<3x4xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
  %3 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %4 = tfl.mean %2, %3 {keep_dims = true} : tensor<3x1xf32>
  %5 = stablehlo.multiply %1, %1 : (tensor<3x1xf32>, tensor<3x1xf32>) -> tensor<3x1xf32>
  %6 = stablehlo.subtract %4, %5 : (tensor<3x1xf32>, tensor<3x1xf32>) -> tensor<3x1xf32>
  %7 = stablehlo.constant dense<0.0> : tensor<f32>
  %8 = stablehlo.maximum %6, %7 : (tensor<3x1xf32>, tensor<f32>) -> tensor<3x1xf32>
  return %8 : tensor<3x1xf32>
}
//> - %3 = stablehlo.multiply %0, %0 : tensor<3x4xf32>
//> - %5 = tfl.mean %3, %4 {keep_dims = true} : tensor<3x1xf32>
//> - %6 = stablehlo.multiply %2, %2 : tensor<3x1xf32>
//> - %7 = stablehlo.subtract %5, %6 : tensor<3x1xf32>
//> - %8 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %9 = stablehlo.maximum %7, %8 : tensor<3x1xf32>
//> + %10 = stablehlo.subtract %0, %2 : tensor<3x4xf32>
//> + %11 = stablehlo.multiply %10, %10 : tensor<3x4xf32>
//> + %9 = tfl.mean %11, %4 {keep_dims = true} : tensor<3x1xf32>

func.func @plain(%x: tensor<3x4xf32>) -> tensor<3x1xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = tfl.mean %x, %0 {keep_dims = true} : tensor<3x1xf32>
  %2 = stablehlo.multiply %x, %x : (tensor<3x4xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
  %3 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %4 = tfl.mean %2, %3 {keep_dims = true} : tensor<3x1xf32>
  %5 = stablehlo.multiply %1, %1 : (tensor<3x1xf32>, tensor<3x1xf32>) -> tensor<3x1xf32>
  %6 = stablehlo.subtract %4, %5 : (tensor<3x1xf32>, tensor<3x1xf32>) -> tensor<3x1xf32>
  return %6 : tensor<3x1xf32>
}
//> - %3 = stablehlo.multiply %0, %0 : tensor<3x4xf32>
//> - %5 = tfl.mean %3, %4 {keep_dims = true} : tensor<3x1xf32>
//> - %6 = stablehlo.multiply %2, %2 : tensor<3x1xf32>
//> - %7 = stablehlo.subtract %5, %6 : tensor<3x1xf32>
//> + %8 = stablehlo.subtract %0, %2 : tensor<3x4xf32>
//> + %9 = stablehlo.multiply %8, %8 : tensor<3x4xf32>
//> + %7 = tfl.mean %9, %4 {keep_dims = true} : tensor<3x1xf32>

func.func @other_axes(%x: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = tfl.mean %x, %0 {keep_dims = true} : tensor<3x1xf32>
  %2 = stablehlo.multiply %x, %x : (tensor<3x4xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
  %3 = stablehlo.constant dense<[0]> : tensor<1xi32>
  %4 = tfl.mean %2, %3 {keep_dims = true} : tensor<1x4xf32>
  %5 = stablehlo.multiply %1, %1 : (tensor<3x1xf32>, tensor<3x1xf32>) -> tensor<3x1xf32>
  %6 = stablehlo.subtract %4, %5 : (tensor<1x4xf32>, tensor<3x1xf32>) -> tensor<3x4xf32>
  %7 = stablehlo.constant dense<0.0> : tensor<f32>
  %8 = stablehlo.maximum %6, %7 : (tensor<3x4xf32>, tensor<f32>) -> tensor<3x4xf32>
  return %8 : tensor<3x4xf32>
}
//> unchanged
