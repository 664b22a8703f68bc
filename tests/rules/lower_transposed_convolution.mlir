// rule: lower_transposed_convolution

func.func @same(%x: tensor<1x3x3x2xf32>, %w: tensor<3x4x4x2xf32>) -> tensor<1x6x6x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {pad = [[2, 2], [2, 2]], lhs_dilate = [2, 2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x3x2xf32>, tensor<3x4x4x2xf32>) -> tensor<1x6x6x3xf32>
  return %y : tensor<1x6x6x3xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], padding = [[2, 2], [2, 2]], lhs_dilation = [2, 2]} : tensor<1x6x6x3xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<3xf32>
//> + %6 = stablehlo.constant dense<[1, 6, 6, 3]> : tensor<4xi32>
//> + %7 = stablehlo.reverse %1 {dimensions = [1, 2]} : tensor<3x4x4x2xf32>
//> + %2 = tfl.transpose_conv %6, %7, %0, %5 {padding = SAME, stride_h = 2, stride_w = 2} : tensor<1x6x6x3xf32>

func.func @cropped(%x: tensor<1x3x3x2xf32>, %w: tensor<3x3x2x2xf32>) -> tensor<1x8x5x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {pad = [[0, 3], [1, 0]], lhs_dilate = [3, 2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x3x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x8x5x3xf32>
  return %y : tensor<1x8x5x3xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], padding = [[0, 3], [1, 0]], lhs_dilation = [3, 2]} : tensor<1x8x5x3xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<3xf32>
//> + %6 = stablehlo.constant dense<[1, 9, 6, 3]> : tensor<4xi32>
//> + %7 = stablehlo.reverse %1 {dimensions = [1, 2]} : tensor<3x3x2x2xf32>
//> + %8 = tfl.transpose_conv %6, %7, %0, %5 {padding = VALID, stride_h = 3, stride_w = 2} : tensor<1x9x6x3xf32>
//> + %9 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %2 = stablehlo.pad %8, %9 {edge_padding_low = [0, -2, 0, 0], edge_padding_high = [0, 1, -1, 0], interior_padding = [0, 0, 0, 0]} : tensor<1x8x5x3xf32>

func.func @grouped(%x: tensor<1x3x3x2xf32>, %w: tensor<2x2x2x1xf32>) -> tensor<1x4x4x2xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {lhs_dilate = [2, 2]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x3x3x2xf32>, tensor<2x2x2x1xf32>) -> tensor<1x4x4x2xf32>
  return %y : tensor<1x4x4x2xf32>
}
//> refused: TRANSPOSE_CONV has no groups, window strides or dilated filters
