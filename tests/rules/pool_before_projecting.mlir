// rule: pool_before_projecting
// before: fold_constants

func.func @padded(%x: tensor<1x3x4x4xf32>) -> tensor<1x2x2x32xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<128xf32>
  %1 = stablehlo.sine %0 : (tensor<128xf32>) -> tensor<128xf32>
  %2 = stablehlo.reshape %1 : (tensor<128xf32>) -> tensor<32x1x1x4xf32>
  %3 = stablehlo.iota dim = 0 : tensor<32xf32>
  %4 = stablehlo.sine %3 : (tensor<32xf32>) -> tensor<32xf32>
  %5 = stablehlo.reshape %4 : (tensor<32xf32>) -> tensor<32xf32>
  %6 = tfl.conv_2d %x, %2, %5 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x4x32xf32>
  %7 = tfl.average_pool_2d %6 {padding = SAME, stride_h = 2, stride_w = 2, filter_height = 2, filter_width = 2} : tensor<1x2x2x32xf32>
  return %7 : tensor<1x2x2x32xf32>
}
//> - %7 = tfl.conv_2d %0, %3, %6 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x4x32xf32>
//> - %8 = tfl.average_pool_2d %7 {padding = SAME, stride_h = 2, stride_w = 2, filter_height = 2, filter_width = 2} : tensor<1x2x2x32xf32>
//> + %15 = tfl.average_pool_2d %0 {padding = SAME, stride_h = 2, stride_w = 2, filter_height = 2, filter_width = 2} : tensor<1x2x2x4xf32>
//> + %8 = tfl.conv_2d %15, %3, %6 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x2x32xf32>

func.func @maximum(%x: tensor<1x3x4x4xf32>) -> tensor<1x2x2x32xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<128xf32>
  %1 = stablehlo.sine %0 : (tensor<128xf32>) -> tensor<128xf32>
  %2 = stablehlo.reshape %1 : (tensor<128xf32>) -> tensor<32x1x1x4xf32>
  %3 = stablehlo.iota dim = 0 : tensor<32xf32>
  %4 = stablehlo.sine %3 : (tensor<32xf32>) -> tensor<32xf32>
  %5 = stablehlo.reshape %4 : (tensor<32xf32>) -> tensor<32xf32>
  %6 = tfl.conv_2d %x, %2, %5 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x4x32xf32>
  %7 = tfl.max_pool_2d %6 {padding = SAME, stride_h = 2, stride_w = 2, filter_height = 2, filter_width = 2} : tensor<1x2x2x32xf32>
  return %7 : tensor<1x2x2x32xf32>
}
//> unchanged
