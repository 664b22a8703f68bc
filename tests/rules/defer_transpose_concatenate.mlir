// rule: defer_transpose_concatenate

func.func @channels(%a: tensor<2x3x4xf32>, %b: tensor<2x3x2xf32>) -> tensor<6x2x3xf32> {
  %s = stablehlo.transpose %a, dims = [2, 0, 1] : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  %t = stablehlo.transpose %b, dims = [2, 0, 1] : (tensor<2x3x2xf32>) -> tensor<2x2x3xf32>
  %y = stablehlo.concatenate %s, %t, dim = 0 : (tensor<4x2x3xf32>, tensor<2x2x3xf32>) -> tensor<6x2x3xf32>
  return %y : tensor<6x2x3xf32>
}
//> - %2 = stablehlo.transpose %0 {permutation = [2, 0, 1]} : tensor<4x2x3xf32>
//> - %3 = stablehlo.transpose %1 {permutation = [2, 0, 1]} : tensor<2x2x3xf32>
//> - %4 = stablehlo.concatenate %2, %3 {dimension = 0} : tensor<6x2x3xf32>
//> + %5 = stablehlo.concatenate %0, %1 {dimension = 2} : tensor<2x3x6xf32>
//> + %4 = stablehlo.transpose %5 {permutation = [2, 0, 1]} : tensor<6x2x3xf32>
