// rule: broadcast_explicitly

func.func @row(%x: tensor<2x3xf32>, %row: tensor<3xf32>) -> tensor<2x3xf32> {
  %y = stablehlo.add %x, %row : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = stablehlo.add %0, %1 : tensor<2x3xf32>
//> + %3 = stablehlo.broadcast_in_dim %1 {broadcast_dimensions = [1]} : tensor<2x3xf32>
//> + %2 = stablehlo.add %0, %3 : tensor<2x3xf32>
