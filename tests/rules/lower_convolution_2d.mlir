// rule: lower_convolution_2d

func.func @same(%x: tensor<1x4x4x2xf32>, %w: tensor<3x3x3x2xf32>) -> tensor<1x2x2x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {stride = [2, 2], pad = [[0, 1], [0, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4x2xf32>, tensor<3x3x3x2xf32>) -> tensor<1x2x2x3xf32>
  return %y : tensor<1x2x2x3xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window_strides = [2, 2], padding = [[0, 1], [0, 1]]} : tensor<1x2x2x3xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<3xf32>
//> + %2 = tfl.conv_2d %0, %1, %5 {padding = SAME, stride_h = 2, stride_w = 2, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x2x3xf32>

func.func @symmetric_is_not_same(%x: tensor<1x4x4x2xf32>, %w: tensor<3x3x3x2xf32>) -> tensor<1x2x2x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {stride = [2, 2], pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4x2xf32>, tensor<3x3x3x2xf32>) -> tensor<1x2x2x3xf32>
  return %y : tensor<1x2x2x3xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window_strides = [2, 2], padding = [[1, 1], [1, 1]]} : tensor<1x2x2x3xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<3xf32>
//> + %6 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %7 = stablehlo.pad %0, %6 {edge_padding_low = [0, 1, 1, 0], edge_padding_high = [0, 1, 1, 0], interior_padding = [0, 0, 0, 0]} : tensor<1x6x6x2xf32>
//> + %2 = tfl.conv_2d %7, %1, %5 {padding = VALID, stride_h = 2, stride_w = 2, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x2x3xf32>

func.func @grouped(%x: tensor<1x3x3x4xf32>) -> tensor<1x3x2x2xf32> {
  %w = stablehlo.constant dense<[[[[-0.8, 1.6], [-1.5, 0.7]]], [[[-1.6, 1.0], [-1.5, 1.7]]]]> : tensor<2x1x2x2xf32>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x3x3x4xf32>, tensor<2x1x2x2xf32>) -> tensor<1x3x2x2xf32>
  return %y : tensor<1x3x2x2xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], feature_group_count = 2} : tensor<1x3x2x2xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<2xf32>
//> + %2 = tfl.conv_2d %0, %1, %5 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x2x2xf32>
