// rule: fuse_transpose_into_dense

func.func @flattened_image(%x: tensor<{b}x2x1x3xf32>) -> tensor<{b}x2xf32> {
  %0 = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<{b}x2x1x3xf32>) -> tensor<{b}x3x2x1xf32>
  %1 = stablehlo.reshape %0 : (tensor<{b}x3x2x1xf32>) -> tensor<{b}x6xf32>
  %2 = stablehlo.constant dense<[[0.4, -0.4, -0.8, -0.5, -0.3, -1.5], [-1.6, -0.2, -1.8, -1.3, 1.8, -0.3]]> : tensor<2x6xf32>
  %3 = stablehlo.constant dense<[-1.9, 1.0]> : tensor<2xf32>
  %4 = tfl.fully_connected %1, %2, %3 : tensor<{b}x2xf32>
  return %4 : tensor<{b}x2xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [0, 3, 1, 2]} : tensor<{b}x3x2x1xf32>
//> - %2 = stablehlo.reshape %1 : tensor<{b}x6xf32>
//> - %3 = stablehlo.constant dense<[[0.4, -0.4, -0.8, -0.5, -0.3, -1.5], [-1.6, -0.2, -1.8, -1.3, 1.8, -0.3]]> : tensor<2x6xf32>
//> - %5 = tfl.fully_connected %2, %3, %4 : tensor<{b}x2xf32>
//> + %6 = stablehlo.reshape %0 : tensor<{b}x6xf32>
//> + %12 = stablehlo.constant dense<[[0.4, -0.8, -0.3, -0.4, -0.5, -1.5], [-1.6, -1.8, 1.8, -0.2, -1.3, -0.3]]> : tensor<2x6xf32>
//> + %5 = tfl.fully_connected %6, %12, %4 : tensor<{b}x2xf32>

func.func @across_rows(%x: tensor<2x3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<2x3x2xf32>) -> tensor<3x2x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<3x2x2xf32>) -> tensor<3x4xf32>
  %2 = stablehlo.constant dense<[[1.0, 1.5, -0.6, -1.2], [1.2, -0.9, 1.6, -1.6]]> : tensor<2x4xf32>
  %3 = stablehlo.constant dense<[-1.9, 1.0]> : tensor<2xf32>
  %4 = tfl.fully_connected %1, %2, %3 : tensor<3x2xf32>
  return %4 : tensor<3x2xf32>
}
//> unchanged
