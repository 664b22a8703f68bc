// rule: fold_small_broadcast

func.func @small(%x: tensor<2x2xf32>) -> tensor<4x2xf32> {
  %c = stablehlo.constant dense<[1.4, -0.7]> : tensor<2xf32>
  %b = stablehlo.broadcast_in_dim %c, dims = [0] : (tensor<2xf32>) -> tensor<2x2xf32>
  %y = stablehlo.concatenate %x, %b, dim = 0 : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
//> - %1 = stablehlo.constant dense<[1.4, -0.7]> : tensor<2xf32>
//> - %2 = stablehlo.broadcast_in_dim %1 {broadcast_dimensions = [0]} : tensor<2x2xf32>
//> + %2 = stablehlo.constant dense<[[1.4, 1.4], [-0.7, -0.7]]> : tensor<2x2xf32>

func.func @large(%x: tensor<f32>) -> tensor<2x100000xf32> {
  %c = stablehlo.constant dense<[-1.3, -0.5]> : tensor<2xf32>
  %y = stablehlo.broadcast_in_dim %c, dims = [0] : (tensor<2xf32>) -> tensor<2x100000xf32>
  return %y : tensor<2x100000xf32>
}
//> refused: the result is much larger than its operand
