// rule: legalize_broadcast

func.func @swapping(%x: tensor<2x3xf32>) -> tensor<3x4x2xf32> {
  %y = stablehlo.broadcast_in_dim %x, dims = [2, 0] : (tensor<2x3xf32>) -> tensor<3x4x2xf32>
  return %y : tensor<3x4x2xf32>
}
//> - %1 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [2, 0]} : tensor<3x4x2xf32>
//> + %2 = stablehlo.transpose %0 {permutation = [1, 0]} : tensor<3x2xf32>
//> + %3 = stablehlo.reshape %2 : tensor<3x1x2xf32>
//> + %4 = stablehlo.constant dense<[3, 4, 2]> : tensor<3xi32>
//> + %1 = tfl.broadcast_to %3, %4 : tensor<3x4x2xf32>
