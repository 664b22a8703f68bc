// rule: convolution_to_nhwc

func.func @nchw(%x: tensor<1x2x5x4xf32>, %w: tensor<3x2x2x3xf32>) -> tensor<1x3x3x4xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {stride = [2, 1], pad = [[1, 0], [0, 2]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x5x4xf32>, tensor<3x2x2x3xf32>) -> tensor<1x3x3x4xf32>
  return %y : tensor<1x3x3x4xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window_strides = [2, 1], padding = [[1, 0], [0, 2]]} : tensor<1x3x3x4xf32>
//> + %3 = stablehlo.transpose %0 {permutation = [0, 2, 3, 1]} : tensor<1x5x4x2xf32>
//> + %4 = stablehlo.transpose %1 {permutation = [0, 2, 3, 1]} : tensor<3x2x3x2xf32>
//> + %5 = stablehlo.convolution %3, %4 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window_strides = [2, 1], padding = [[1, 0], [0, 2]]} : tensor<1x3x4x3xf32>
//> + %2 = stablehlo.transpose %5 {permutation = [0, 3, 1, 2]} : tensor<1x3x3x4xf32>

func.func @swapped_spatial_axes(%x: tensor<4x1x2x5xf32>, %w: tensor<2x3x3x2xf32>) -> tensor<3x3x1x4xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [1, b, f, 0]x[i, 1, o, 0]->[f, 0, b, 1], window = {stride = [2, 1], pad = [[1, 0], [0, 2]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<4x1x2x5xf32>, tensor<2x3x3x2xf32>) -> tensor<3x3x1x4xf32>
  return %y : tensor<3x3x1x4xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [1, b, f, 0]x[i, 1, o, 0]->[f, 0, b, 1], window_strides = [2, 1], padding = [[1, 0], [0, 2]]} : tensor<3x3x1x4xf32>
//> + %3 = stablehlo.transpose %0 {permutation = [1, 3, 0, 2]} : tensor<1x5x4x2xf32>
//> + %4 = stablehlo.transpose %1 {permutation = [2, 3, 1, 0]} : tensor<3x2x3x2xf32>
//> + %5 = stablehlo.convolution %3, %4 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window_strides = [2, 1], padding = [[1, 0], [0, 2]]} : tensor<1x3x4x3xf32>
//> + %2 = stablehlo.transpose %5 {permutation = [3, 1, 0, 2]} : tensor<3x3x1x4xf32>
