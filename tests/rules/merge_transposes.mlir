// rule: merge_transposes

func.func @not_inverse(%x: tensor<2x3x4xf32>) -> tensor<4x3x2xf32> {
  %a = stablehlo.transpose %x, dims = [2, 0, 1] : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  %y = stablehlo.transpose %a, dims = [0, 2, 1] : (tensor<4x2x3xf32>) -> tensor<4x3x2xf32>
  return %y : tensor<4x3x2xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [2, 0, 1]} : tensor<4x2x3xf32>
//> - %2 = stablehlo.transpose %1 {permutation = [0, 2, 1]} : tensor<4x3x2xf32>
//> + %2 = stablehlo.transpose %0 {permutation = [2, 1, 0]} : tensor<4x3x2xf32>
