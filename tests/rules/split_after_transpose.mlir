// rule: split_after_transpose

func.func @equal_heads(%x: tensor<1x3x8xf32>) -> (tensor<1x2x3x2xf32>, tensor<1x2x3x2xf32>) {
  %0 = stablehlo.slice %x [0:1, 0:3, 0:4] : (tensor<1x3x8xf32>) -> tensor<1x3x4xf32>
  %1 = stablehlo.reshape %0 : (tensor<1x3x4xf32>) -> tensor<1x3x2x2xf32>
  %2 = stablehlo.transpose %1, dims = [0, 2, 1, 3] : (tensor<1x3x2x2xf32>) -> tensor<1x2x3x2xf32>
  %3 = stablehlo.slice %x [0:1, 0:3, 4:8] : (tensor<1x3x8xf32>) -> tensor<1x3x4xf32>
  %4 = stablehlo.reshape %3 : (tensor<1x3x4xf32>) -> tensor<1x3x2x2xf32>
  %5 = stablehlo.transpose %4, dims = [0, 2, 1, 3] : (tensor<1x3x2x2xf32>) -> tensor<1x2x3x2xf32>
  return %2, %5 : tensor<1x2x3x2xf32>, tensor<1x2x3x2xf32>
}
//> - %1 = stablehlo.slice %0 {start_indices = [0, 0, 0], limit_indices = [1, 3, 4], strides = [1, 1, 1]} : tensor<1x3x4xf32>
//> - %2 = stablehlo.reshape %1 : tensor<1x3x2x2xf32>
//> - %3 = stablehlo.transpose %2 {permutation = [0, 2, 1, 3]} : tensor<1x2x3x2xf32>
//> - %4 = stablehlo.slice %0 {start_indices = [0, 0, 4], limit_indices = [1, 3, 8], strides = [1, 1, 1]} : tensor<1x3x4xf32>
//> - %5 = stablehlo.reshape %4 : tensor<1x3x2x2xf32>
//> - %6 = stablehlo.transpose %5 {permutation = [0, 2, 1, 3]} : tensor<1x2x3x2xf32>
//> + %7 = stablehlo.reshape %0 : tensor<1x3x4x2xf32>
//> + %8 = stablehlo.transpose %7 {permutation = [0, 2, 1, 3]} : tensor<1x4x3x2xf32>
//> + %3 = stablehlo.slice %8 {start_indices = [0, 0, 0, 0], limit_indices = [1, 2, 3, 2], strides = [1, 1, 1, 1]} : tensor<1x2x3x2xf32>
//> + %6 = stablehlo.slice %8 {start_indices = [0, 2, 0, 0], limit_indices = [1, 4, 3, 2], strides = [1, 1, 1, 1]} : tensor<1x2x3x2xf32>

func.func @fewer_keys(%x: tensor<3x10xf32>) -> (tensor<3x3x2xf32>, tensor<2x3x2xf32>) {
  %0 = stablehlo.slice %x [0:3, 0:6] : (tensor<3x10xf32>) -> tensor<3x6xf32>
  %1 = stablehlo.reshape %0 : (tensor<3x6xf32>) -> tensor<3x3x2xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0, 2] : (tensor<3x3x2xf32>) -> tensor<3x3x2xf32>
  %3 = stablehlo.slice %x [0:3, 6:10] : (tensor<3x10xf32>) -> tensor<3x4xf32>
  %4 = stablehlo.reshape %3 : (tensor<3x4xf32>) -> tensor<3x2x2xf32>
  %5 = stablehlo.transpose %4, dims = [1, 0, 2] : (tensor<3x2x2xf32>) -> tensor<2x3x2xf32>
  return %2, %5 : tensor<3x3x2xf32>, tensor<2x3x2xf32>
}
//> - %1 = stablehlo.slice %0 {start_indices = [0, 0], limit_indices = [3, 6], strides = [1, 1]} : tensor<3x6xf32>
//> - %2 = stablehlo.reshape %1 : tensor<3x3x2xf32>
//> - %3 = stablehlo.transpose %2 {permutation = [1, 0, 2]} : tensor<3x3x2xf32>
//> - %4 = stablehlo.slice %0 {start_indices = [0, 6], limit_indices = [3, 10], strides = [1, 1]} : tensor<3x4xf32>
//> - %5 = stablehlo.reshape %4 : tensor<3x2x2xf32>
//> - %6 = stablehlo.transpose %5 {permutation = [1, 0, 2]} : tensor<2x3x2xf32>
//> + %7 = stablehlo.reshape %0 : tensor<3x5x2xf32>
//> + %8 = stablehlo.transpose %7 {permutation = [1, 0, 2]} : tensor<5x3x2xf32>
//> + %3 = stablehlo.slice %8 {start_indices = [0, 0, 0], limit_indices = [3, 3, 2], strides = [1, 1, 1]} : tensor<3x3x2xf32>
//> + %6 = stablehlo.slice %8 {start_indices = [3, 0, 0], limit_indices = [5, 3, 2], strides = [1, 1, 1]} : tensor<2x3x2xf32>

func.func @other_depths(%x: tensor<3x12xf32>) -> (tensor<3x3x2xf32>, tensor<2x3x3xf32>) {
  %0 = stablehlo.slice %x [0:3, 0:6] : (tensor<3x12xf32>) -> tensor<3x6xf32>
  %1 = stablehlo.reshape %0 : (tensor<3x6xf32>) -> tensor<3x3x2xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0, 2] : (tensor<3x3x2xf32>) -> tensor<3x3x2xf32>
  %3 = stablehlo.slice %x [0:3, 6:12] : (tensor<3x12xf32>) -> tensor<3x6xf32>
  %4 = stablehlo.reshape %3 : (tensor<3x6xf32>) -> tensor<3x2x3xf32>
  %5 = stablehlo.transpose %4, dims = [1, 0, 2] : (tensor<3x2x3xf32>) -> tensor<2x3x3xf32>
  return %2, %5 : tensor<3x3x2xf32>, tensor<2x3x3xf32>
}
//> unchanged
