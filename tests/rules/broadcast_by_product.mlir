// rule: broadcast_by_product

func.func @floats(%x: tensor<3xf32>) -> tensor<2x3x2xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3x2xf32>
  return %0 : tensor<2x3x2xf32>
}
//> - %1 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [1]} : tensor<2x3x2xf32>
//> + %2 = stablehlo.reshape %0 : tensor<1x3x1xf32>
//> + %3 = stablehlo.reshape %2 : tensor<1x1x3x1xf32>
//> + %6 = stablehlo.constant dense<1.0> : tensor<1x2x1x2xf32>
//> + %7 = tfl.mul %3, %6 : tensor<1x2x3x2xf32>
//> + %1 = stablehlo.reshape %7 : tensor<2x3x2xf32>

func.func @truths(%x: tensor<2x1xi1>) -> tensor<2x3xi1> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [0, 1] : (tensor<2x1xi1>) -> tensor<2x3xi1>
  return %0 : tensor<2x3xi1>
}
//> - %1 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [0, 1]} : tensor<2x3xi1>
//> + %2 = stablehlo.reshape %0 : tensor<1x1x2x1xi1>
//> + %3 = stablehlo.convert %2 : tensor<1x1x2x1xf32>
//> + %6 = stablehlo.constant dense<1.0> : tensor<1x1x1x3xf32>
//> + %7 = tfl.mul %3, %6 : tensor<1x1x2x3xf32>
//> + %8 = stablehlo.convert %7 : tensor<1x1x2x3xi1>
//> + %1 = stablehlo.reshape %8 : tensor<2x3xi1>

func.func @constant(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<[1.6, 1.4, -0.7]> : tensor<3xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %2 = stablehlo.add %x, %1 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<[1.6, 1.4, -0.7]> : tensor<3xf32>
//> - %2 = stablehlo.broadcast_in_dim %1 {broadcast_dimensions = [1]} : tensor<2x3xf32>
//> + %2 = stablehlo.constant dense<[[1.6, 1.4, -0.7], [1.6, 1.4, -0.7]]> : tensor<2x3xf32>

func.func @long_integers(%x: tensor<3xi64>) -> tensor<2x3xi64> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xi64>) -> tensor<2x3xi64>
  return %0 : tensor<2x3xi64>
}
//> unchanged
