// rule: lower_convolution_3d

func.func @dilated(%x: tensor<1x5x3x4x2xf32>, %w: tensor<3x2x1x3x2xf32>) -> tensor<1x3x2x2x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, 2, f]x[o, 0, 1, 2, i]->[b, 0, 1, 2, f], window = {rhs_dilate = [2, 1, 1], stride = [1, 2, 1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x5x3x4x2xf32>, tensor<3x2x1x3x2xf32>) -> tensor<1x3x2x2x3xf32>
  return %y : tensor<1x3x2x2x3xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, 2, f]x[o, 0, 1, 2, i]->[b, 0, 1, 2, f], window_strides = [1, 2, 1], rhs_dilation = [2, 1, 1]} : tensor<1x3x2x2x3xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<3xf32>
//> + %7 = stablehlo.transpose %1 {permutation = [1, 2, 3, 4, 0]} : tensor<2x1x3x2x3xf32>
//> + %2 = tfl.conv_3d %0, %7, %5 {padding = VALID, stride_d = 1, stride_h = 2, stride_w = 1, dilation_d_factor = 2, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x2x2x3xf32>
