// rule: lower_depthwise_convolution

func.func @multiplier_of_two(%x: tensor<1x4x4x3xf32>, %w: tensor<6x2x2x1xf32>) -> tensor<1x3x3x6xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 3 : i64} : (tensor<1x4x4x3xf32>, tensor<6x2x2x1xf32>) -> tensor<1x3x3x6xf32>
  return %y : tensor<1x3x3x6xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], feature_group_count = 3} : tensor<1x3x3x6xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<6xf32>
//> + %7 = stablehlo.transpose %1 {permutation = [3, 1, 2, 0]} : tensor<1x2x2x6xf32>
//> + %2 = tfl.depthwise_conv_2d %0, %7, %5 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 2} : tensor<1x3x3x6xf32>
