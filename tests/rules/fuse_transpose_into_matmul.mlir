// rule: fuse_transpose_into_matmul

func.func @keys(%a: tensor<2x3x4xf32>, %b: tensor<2x5x4xf32>) -> tensor<2x3x5xf32> {
  %t = stablehlo.transpose %b, dims = [0, 2, 1] : (tensor<2x5x4xf32>) -> tensor<2x4x5xf32>
  %y = tfl.batch_matmul %a, %t : tensor<2x3x5xf32>
  return %y : tensor<2x3x5xf32>
}
//> - %2 = stablehlo.transpose %1 {permutation = [0, 2, 1]} : tensor<2x4x5xf32>
//> - %3 = tfl.batch_matmul %0, %2 : tensor<2x3x5xf32>
//> + %3 = tfl.batch_matmul %0, %1 {adj_y = true} : tensor<2x3x5xf32>
