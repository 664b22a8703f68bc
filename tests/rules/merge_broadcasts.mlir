// rule: merge_broadcasts

func.func @then_transpose(%x: tensor<3xf32>) -> tensor<3x3x2xf32> {
  %a = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3x3xf32>
  %y = stablehlo.transpose %a, dims = [1, 2, 0] : (tensor<2x3x3xf32>) -> tensor<3x3x2xf32>
  return %y : tensor<3x3x2xf32>
}
//> - %1 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [1]} : tensor<2x3x3xf32>
//> - %2 = stablehlo.transpose %1 {permutation = [1, 2, 0]} : tensor<3x3x2xf32>
//> + %2 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [0]} : tensor<3x3x2xf32>
