// rule: split_large_depthwise
// before: fold_constants

func.func @same(%x: tensor<1x8x8x64xf32>) -> tensor<1x8x8x64xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<3136xf32>
  %1 = stablehlo.sine %0 : (tensor<3136xf32>) -> tensor<3136xf32>
  %2 = stablehlo.reshape %1 : (tensor<3136xf32>) -> tensor<1x7x7x64xf32>
  %3 = stablehlo.iota dim = 0 : tensor<64xf32>
  %4 = stablehlo.sine %3 : (tensor<64xf32>) -> tensor<64xf32>
  %5 = stablehlo.reshape %4 : (tensor<64xf32>) -> tensor<64xf32>
  %6 = tfl.depthwise_conv_2d %x, %2, %5 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
  return %6 : tensor<1x8x8x64xf32>
}
//> - %3 = stablehlo.constant dense_resource<__elided__> : tensor<1x7x7x64xf32>
//> - %7 = tfl.depthwise_conv_2d %0, %3, %6 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %15 = stablehlo.constant dense_resource<__elided__> : tensor<1x2x7x64xf32>
//> + %16 = tfl.depthwise_conv_2d %0, %15, %6 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 6, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %19 = stablehlo.constant dense<0.0> : tensor<64xf32>
//> + %21 = stablehlo.constant dense_resource<__elided__> : tensor<1x3x7x64xf32>
//> + %22 = tfl.depthwise_conv_2d %0, %21, %19 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 2, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %23 = stablehlo.add %16, %22 : tensor<1x8x8x64xf32>
//> + %26 = stablehlo.constant dense<0.0> : tensor<64xf32>
//> + %28 = stablehlo.constant dense_resource<__elided__> : tensor<1x2x7x64xf32>
//> + %29 = tfl.depthwise_conv_2d %0, %28, %26 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 2, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %7 = stablehlo.add %23, %29 : tensor<1x8x8x64xf32>

func.func @strided(%x: tensor<1x16x16x64xf32>) -> tensor<1x8x8x64xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<3136xf32>
  %1 = stablehlo.sine %0 : (tensor<3136xf32>) -> tensor<3136xf32>
  %2 = stablehlo.reshape %1 : (tensor<3136xf32>) -> tensor<1x7x7x64xf32>
  %3 = stablehlo.iota dim = 0 : tensor<64xf32>
  %4 = stablehlo.sine %3 : (tensor<64xf32>) -> tensor<64xf32>
  %5 = stablehlo.reshape %4 : (tensor<64xf32>) -> tensor<64xf32>
  %6 = tfl.depthwise_conv_2d %x, %2, %5 {padding = SAME, stride_h = 2, stride_w = 2, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
  return %6 : tensor<1x8x8x64xf32>
}
//> - %3 = stablehlo.constant dense_resource<__elided__> : tensor<1x7x7x64xf32>
//> - %7 = tfl.depthwise_conv_2d %0, %3, %6 {padding = SAME, stride_h = 2, stride_w = 2, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %15 = stablehlo.constant dense_resource<__elided__> : tensor<1x2x7x64xf32>
//> + %16 = tfl.depthwise_conv_2d %0, %15, %6 {padding = SAME, stride_h = 2, stride_w = 2, dilation_h_factor = 6, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %19 = stablehlo.constant dense<0.0> : tensor<64xf32>
//> + %21 = stablehlo.constant dense_resource<__elided__> : tensor<1x3x7x64xf32>
//> + %22 = tfl.depthwise_conv_2d %0, %21, %19 {padding = SAME, stride_h = 2, stride_w = 2, dilation_h_factor = 2, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %23 = stablehlo.add %16, %22 : tensor<1x8x8x64xf32>
//> + %26 = stablehlo.constant dense<0.0> : tensor<64xf32>
//> + %28 = stablehlo.constant dense_resource<__elided__> : tensor<1x2x7x64xf32>
//> + %29 = tfl.depthwise_conv_2d %0, %28, %26 {padding = SAME, stride_h = 2, stride_w = 2, dilation_h_factor = 2, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %7 = stablehlo.add %23, %29 : tensor<1x8x8x64xf32>

func.func @valid(%x: tensor<1x13x13x64xf32>) -> tensor<1x8x8x64xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<2304xf32>
  %1 = stablehlo.sine %0 : (tensor<2304xf32>) -> tensor<2304xf32>
  %2 = stablehlo.reshape %1 : (tensor<2304xf32>) -> tensor<1x6x6x64xf32>
  %3 = stablehlo.iota dim = 0 : tensor<64xf32>
  %4 = stablehlo.sine %3 : (tensor<64xf32>) -> tensor<64xf32>
  %5 = stablehlo.reshape %4 : (tensor<64xf32>) -> tensor<64xf32>
  %6 = tfl.depthwise_conv_2d %x, %2, %5 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
  return %6 : tensor<1x8x8x64xf32>
}
//> - %3 = stablehlo.constant dense_resource<__elided__> : tensor<1x6x6x64xf32>
//> - %7 = tfl.depthwise_conv_2d %0, %3, %6 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %15 = stablehlo.constant dense_resource<__elided__> : tensor<1x2x6x64xf32>
//> + %16 = tfl.depthwise_conv_2d %0, %15, %6 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 5, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %19 = stablehlo.constant dense<0.0> : tensor<64xf32>
//> + %20 = stablehlo.slice %0 {start_indices = [0, 1, 0, 0], limit_indices = [1, 12, 13, 64], strides = [1, 1, 1, 1]} : tensor<1x11x13x64xf32>
//> + %22 = stablehlo.constant dense_resource<__elided__> : tensor<1x4x6x64xf32>
//> + %23 = tfl.depthwise_conv_2d %20, %22, %19 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
//> + %7 = stablehlo.add %16, %23 : tensor<1x8x8x64xf32>

func.func @one_row(%x: tensor<1x1x64x64xf32>) -> tensor<1x1x64x64xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<1984xf32>
  %1 = stablehlo.sine %0 : (tensor<1984xf32>) -> tensor<1984xf32>
  %2 = stablehlo.reshape %1 : (tensor<1984xf32>) -> tensor<1x1x31x64xf32>
  %3 = stablehlo.iota dim = 0 : tensor<64xf32>
  %4 = stablehlo.sine %3 : (tensor<64xf32>) -> tensor<64xf32>
  %5 = stablehlo.reshape %4 : (tensor<64xf32>) -> tensor<64xf32>
  %6 = tfl.depthwise_conv_2d %x, %2, %5 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x1x64x64xf32>
  return %6 : tensor<1x1x64x64xf32>
}
//> - %3 = stablehlo.constant dense_resource<__elided__> : tensor<1x1x31x64xf32>
//> - %7 = tfl.depthwise_conv_2d %0, %3, %6 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x1x64x64xf32>
//> + %15 = stablehlo.constant dense_resource<__elided__> : tensor<1x1x16x64xf32>
//> + %16 = tfl.depthwise_conv_2d %0, %15, %6 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 2, depth_multiplier = 1} : tensor<1x1x64x64xf32>
//> + %19 = stablehlo.constant dense<0.0> : tensor<64xf32>
//> + %21 = stablehlo.constant dense_resource<__elided__> : tensor<1x1x15x64xf32>
//> + %22 = tfl.depthwise_conv_2d %0, %21, %19 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 2, depth_multiplier = 1} : tensor<1x1x64x64xf32>
//> + %7 = stablehlo.add %16, %22 : tensor<1x1x64x64xf32>

func.func @small_filter(%x: tensor<1x8x8x64xf32>) -> tensor<1x8x8x64xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<1600xf32>
  %1 = stablehlo.sine %0 : (tensor<1600xf32>) -> tensor<1600xf32>
  %2 = stablehlo.reshape %1 : (tensor<1600xf32>) -> tensor<1x5x5x64xf32>
  %3 = stablehlo.iota dim = 0 : tensor<64xf32>
  %4 = stablehlo.sine %3 : (tensor<64xf32>) -> tensor<64xf32>
  %5 = stablehlo.reshape %4 : (tensor<64xf32>) -> tensor<64xf32>
  %6 = tfl.depthwise_conv_2d %x, %2, %5 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
  return %6 : tensor<1x8x8x64xf32>
}
//> unchanged

func.func @very_large(%x: tensor<1x8x8x64xf32>) -> tensor<1x8x8x64xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<12096xf32>
  %1 = stablehlo.sine %0 : (tensor<12096xf32>) -> tensor<12096xf32>
  %2 = stablehlo.reshape %1 : (tensor<12096xf32>) -> tensor<1x21x9x64xf32>
  %3 = stablehlo.iota dim = 0 : tensor<64xf32>
  %4 = stablehlo.sine %3 : (tensor<64xf32>) -> tensor<64xf32>
  %5 = stablehlo.reshape %4 : (tensor<64xf32>) -> tensor<64xf32>
  %6 = tfl.depthwise_conv_2d %x, %2, %5 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x8x8x64xf32>
  return %6 : tensor<1x8x8x64xf32>
}
//> refused: it would become 11 filters
