// rule: orient_matmul

func.func @keys(%x: tensor<2x3x4xf32>, %y: tensor<5x2x4xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.transpose %y, dims = [1, 2, 0] : (tensor<5x2x4xf32>) -> tensor<2x4x5xf32>
  %1 = tfl.batch_matmul %x, %0 : tensor<2x3x5xf32>
  return %1 : tensor<2x3x5xf32>
}
//> - %2 = stablehlo.transpose %1 {permutation = [1, 2, 0]} : tensor<2x4x5xf32>
//> - %3 = tfl.batch_matmul %0, %2 : tensor<2x3x5xf32>
//> + %4 = stablehlo.transpose %1 {permutation = [1, 0, 2]} : tensor<2x5x4xf32>
//> + %3 = tfl.batch_matmul %0, %4 {adj_y = true} : tensor<2x3x5xf32>

func.func @values_first(%x: tensor<5x2x4xf32>, %y: tensor<2x3x5xf32>) -> tensor<3x2x4xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<5x2x4xf32>) -> tensor<2x4x5xf32>
  %1 = tfl.batch_matmul %0, %y {adj_y = true} : tensor<2x4x3xf32>
  %2 = stablehlo.transpose %1, dims = [2, 0, 1] : (tensor<2x4x3xf32>) -> tensor<3x2x4xf32>
  return %2 : tensor<3x2x4xf32>
}
//> - %2 = stablehlo.transpose %0 {permutation = [1, 2, 0]} : tensor<2x4x5xf32>
//> - %3 = tfl.batch_matmul %2, %1 {adj_y = true} : tensor<2x4x3xf32>
//> - %4 = stablehlo.transpose %3 {permutation = [2, 0, 1]} : tensor<3x2x4xf32>
//> + %5 = stablehlo.transpose %0 {permutation = [1, 0, 2]} : tensor<2x5x4xf32>
//> + %6 = tfl.batch_matmul %1, %5 : tensor<2x3x4xf32>
//> + %4 = stablehlo.transpose %6 {permutation = [1, 0, 2]} : tensor<3x2x4xf32>

func.func @nothing_to_gain(%x: tensor<2x3x4xf32>, %y: tensor<2x4x5xf32>) -> tensor<2x3x5xf32> {
  %0 = tfl.batch_matmul %x, %y : tensor<2x3x5xf32>
  return %0 : tensor<2x3x5xf32>
}
//> unchanged
