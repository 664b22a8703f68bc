// rule: lower_batch_matmul

func.func @attention(%q: tensor<2x3x4x5xf32>, %k: tensor<2x6x4x5xf32>) -> tensor<2x4x3x6xf32> {
  %y = stablehlo.dot_general %q, %k, batching_dims = [0, 2] x [0, 2], contracting_dims = [3] x [3] : (tensor<2x3x4x5xf32>, tensor<2x6x4x5xf32>) -> tensor<2x4x3x6xf32>
  return %y : tensor<2x4x3x6xf32>
}
//> - %2 = stablehlo.dot_general %0, %1 {lhs_batching_dimensions = [0, 2], rhs_batching_dimensions = [0, 2], lhs_contracting_dimensions = [3], rhs_contracting_dimensions = [3]} : tensor<2x4x3x6xf32>
//> + %3 = stablehlo.transpose %0 {permutation = [0, 2, 1, 3]} : tensor<2x4x3x5xf32>
//> + %4 = stablehlo.transpose %1 {permutation = [0, 2, 3, 1]} : tensor<2x4x5x6xf32>
//> + %2 = tfl.batch_matmul %3, %4 : tensor<2x4x3x6xf32>
