// rule: recognize_pixel_shuffle

func.func @depth_to_space(%x: tensor<1x2x3x8xf32>) -> tensor<1x4x6x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<1x2x3x8xf32>) -> tensor<1x2x3x2x2x2xf32>
  %1 = stablehlo.transpose %0, dims = [0, 1, 3, 2, 4, 5] : (tensor<1x2x3x2x2x2xf32>) -> tensor<1x2x2x3x2x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<1x2x2x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  return %2 : tensor<1x4x6x2xf32>
}
//> - %1 = stablehlo.reshape %0 : tensor<1x2x3x2x2x2xf32>
//> - %2 = stablehlo.transpose %1 {permutation = [0, 1, 3, 2, 4, 5]} : tensor<1x2x2x3x2x2xf32>
//> - %3 = stablehlo.reshape %2 : tensor<1x4x6x2xf32>
//> + %3 = tfl.depth_to_space %0 {block_size = 2} : tensor<1x4x6x2xf32>

func.func @space_to_depth(%x: tensor<1x4x6x2xf32>) -> tensor<1x2x3x8xf32> {
  %0 = stablehlo.reshape %x : (tensor<1x4x6x2xf32>) -> tensor<1x2x2x3x2x2xf32>
  %1 = stablehlo.transpose %0, dims = [0, 1, 3, 2, 4, 5] : (tensor<1x2x2x3x2x2xf32>) -> tensor<1x2x3x2x2x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<1x2x3x2x2x2xf32>) -> tensor<1x2x3x8xf32>
  return %2 : tensor<1x2x3x8xf32>
}
//> - %1 = stablehlo.reshape %0 : tensor<1x2x2x3x2x2xf32>
//> - %2 = stablehlo.transpose %1 {permutation = [0, 1, 3, 2, 4, 5]} : tensor<1x2x3x2x2x2xf32>
//> - %3 = stablehlo.reshape %2 : tensor<1x2x3x8xf32>
//> + %3 = tfl.space_to_depth %0 {block_size = 2} : tensor<1x2x3x8xf32>

func.func @channels_first_after_a_convolution(%x: tensor<1x2x3x1xf32>) -> tensor<1x4x6x2xf32> {
  %0 = stablehlo.constant dense<[[[[1.3]]], [[[0.6]]], [[[-1.4]]], [[[2.0]]], [[[-0.5]]], [[[1.1]]], [[[-1.0]]], [[[-0.4]]]]> : tensor<8x1x1x1xf32>
  %1 = stablehlo.constant dense<[0.2, 1.7, 0.7, -0.5, 0.9, 1.1, 1.7, 1.5]> : tensor<8xf32>
  %2 = tfl.conv_2d %x, %0, %1 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x8xf32>
  %3 = stablehlo.reshape %2 : (tensor<1x2x3x8xf32>) -> tensor<1x2x3x2x2x2xf32>
  %4 = stablehlo.transpose %3, dims = [0, 1, 4, 2, 5, 3] : (tensor<1x2x3x2x2x2xf32>) -> tensor<1x2x2x3x2x2xf32>
  %5 = stablehlo.reshape %4 : (tensor<1x2x2x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  return %5 : tensor<1x4x6x2xf32>
}
//> - %1 = stablehlo.constant dense<[[[[1.3]]], [[[0.6]]], [[[-1.4]]], [[[2.0]]], [[[-0.5]]], [[[1.1]]], [[[-1.0]]], [[[-0.4]]]]> : tensor<8x1x1x1xf32>
//> - %2 = stablehlo.constant dense<[0.2, 1.7, 0.7, -0.5, 0.9, 1.1, 1.7, 1.5]> : tensor<8xf32>
//> - %3 = tfl.conv_2d %0, %1, %2 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x8xf32>
//> - %4 = stablehlo.reshape %3 : tensor<1x2x3x2x2x2xf32>
//> - %5 = stablehlo.transpose %4 {permutation = [0, 1, 4, 2, 5, 3]} : tensor<1x2x2x3x2x2xf32>
//> - %6 = stablehlo.reshape %5 : tensor<1x4x6x2xf32>
//> + %12 = stablehlo.constant dense<[[[[1.3]]], [[[-0.5]]], [[[0.6]]], [[[1.1]]], [[[-1.4]]], [[[-1.0]]], [[[2.0]]], [[[-0.4]]]]> : tensor<8x1x1x1xf32>
//> + %18 = stablehlo.constant dense<[0.2, 0.9, 1.7, 1.1, 0.7, 1.7, -0.5, 1.5]> : tensor<8xf32>
//> + %19 = tfl.conv_2d %0, %12, %18 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x8xf32>
//> + %6 = tfl.depth_to_space %19 {block_size = 2} : tensor<1x4x6x2xf32>

func.func @channels_first_alone(%x: tensor<1x2x3x8xf32>) -> tensor<1x4x6x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<1x2x3x8xf32>) -> tensor<1x2x3x2x2x2xf32>
  %1 = stablehlo.transpose %0, dims = [0, 1, 4, 2, 5, 3] : (tensor<1x2x3x2x2x2xf32>) -> tensor<1x2x2x3x2x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<1x2x2x3x2x2xf32>) -> tensor<1x4x6x2xf32>
  return %2 : tensor<1x4x6x2xf32>
}
//> refused: its channels are in another order than LiteRT's
