// rule: legalize_transpose

func.func @cycle(%x: tensor<2x3x4xf32>) -> tensor<4x2x3xf32> {
  %y = stablehlo.transpose %x, dims = [2, 0, 1] : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  return %y : tensor<4x2x3xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [2, 0, 1]} : tensor<4x2x3xf32>
//> + %2 = stablehlo.constant dense<[2, 0, 1]> : tensor<3xi32>
//> + %1 = tfl.transpose %0, %2 : tensor<4x2x3xf32>
