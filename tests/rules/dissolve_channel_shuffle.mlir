// rule: dissolve_channel_shuffle

func.func @before_a_layer(%x: tensor<1x2x3x6xf32>) -> tensor<1x2x3x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<1x2x3x6xf32>) -> tensor<6x2x3xf32>
  %1 = stablehlo.transpose %0, dims = [0, 2, 1] : (tensor<6x2x3xf32>) -> tensor<6x3x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<6x3x2xf32>) -> tensor<1x2x3x6xf32>
  %3 = stablehlo.constant dense<[[[[-1.8, -0.6, 0.6, -0.4, 0.5, -2.0]]], [[[-1.6, -1.9, 0.8, 0.7, 0.2, -1.5]]]]> : tensor<2x1x1x6xf32>
  %4 = stablehlo.constant dense<[0.4, 0.9]> : tensor<2xf32>
  %5 = tfl.conv_2d %2, %3, %4 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x2xf32>
  return %5 : tensor<1x2x3x2xf32>
}
//> - %1 = stablehlo.reshape %0 : tensor<6x2x3xf32>
//> - %2 = stablehlo.transpose %1 {permutation = [0, 2, 1]} : tensor<6x3x2xf32>
//> - %3 = stablehlo.reshape %2 : tensor<1x2x3x6xf32>
//> - %4 = stablehlo.constant dense<[[[[-1.8, -0.6, 0.6, -0.4, 0.5, -2.0]]], [[[-1.6, -1.9, 0.8, 0.7, 0.2, -1.5]]]]> : tensor<2x1x1x6xf32>
//> - %6 = tfl.conv_2d %3, %4, %5 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x2xf32>
//> + %9 = stablehlo.constant dense<[[[[-1.8, 0.6, 0.5, -0.6, -0.4, -2.0]]], [[[-1.6, 0.8, 0.2, -1.9, 0.7, -1.5]]]]> : tensor<2x1x1x6xf32>
//> + %6 = tfl.conv_2d %0, %9, %5 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x2xf32>

func.func @units(%x: tensor<1x2x3x6xf32>) -> tensor<1x2x3x2xf32> {
  %0 = stablehlo.slice %x [0:1, 0:2, 0:3, 0:3] : (tensor<1x2x3x6xf32>) -> tensor<1x2x3x3xf32>
  %1 = stablehlo.slice %x [0:1, 0:2, 0:3, 3:6] : (tensor<1x2x3x6xf32>) -> tensor<1x2x3x3xf32>
  %2 = stablehlo.constant dense<[[[[0.7, -0.2, -1.5]]], [[[-1.0, -0.0, 1.9]]], [[[0.7, 0.8, 0.3]]]]> : tensor<3x1x1x3xf32>
  %3 = stablehlo.constant dense<[-1.6, -0.7, 2.0]> : tensor<3xf32>
  %4 = tfl.conv_2d %1, %2, %3 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x3xf32>
  %5 = stablehlo.concatenate %0, %4, dim = 3 : (tensor<1x2x3x3xf32>, tensor<1x2x3x3xf32>) -> tensor<1x2x3x6xf32>
  %6 = stablehlo.reshape %5 : (tensor<1x2x3x6xf32>) -> tensor<6x2x3xf32>
  %7 = stablehlo.transpose %6, dims = [0, 2, 1] : (tensor<6x2x3xf32>) -> tensor<6x3x2xf32>
  %8 = stablehlo.reshape %7 : (tensor<6x3x2xf32>) -> tensor<1x2x3x6xf32>
  %9 = stablehlo.slice %8 [0:1, 0:2, 0:3, 0:3] : (tensor<1x2x3x6xf32>) -> tensor<1x2x3x3xf32>
  %10 = stablehlo.slice %8 [0:1, 0:2, 0:3, 3:6] : (tensor<1x2x3x6xf32>) -> tensor<1x2x3x3xf32>
  %11 = stablehlo.constant dense<[[[[-1.9, 0.3, 0.2]]], [[[-1.8, 0.5, 1.6]]], [[[1.8, -0.7, -2.0]]]]> : tensor<3x1x1x3xf32>
  %12 = stablehlo.constant dense<[2.0, -1.3, -1.0]> : tensor<3xf32>
  %13 = tfl.conv_2d %10, %11, %12 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x3xf32>
  %14 = stablehlo.concatenate %9, %13, dim = 3 : (tensor<1x2x3x3xf32>, tensor<1x2x3x3xf32>) -> tensor<1x2x3x6xf32>
  %15 = stablehlo.reshape %14 : (tensor<1x2x3x6xf32>) -> tensor<6x2x3xf32>
  %16 = stablehlo.transpose %15, dims = [0, 2, 1] : (tensor<6x2x3xf32>) -> tensor<6x3x2xf32>
  %17 = stablehlo.reshape %16 : (tensor<6x3x2xf32>) -> tensor<1x2x3x6xf32>
  %18 = stablehlo.slice %17 [0:1, 0:2, 0:3, 0:3] : (tensor<1x2x3x6xf32>) -> tensor<1x2x3x3xf32>
  %19 = stablehlo.slice %17 [0:1, 0:2, 0:3, 3:6] : (tensor<1x2x3x6xf32>) -> tensor<1x2x3x3xf32>
  %20 = stablehlo.constant dense<[[[[-2.0, -1.1, -1.9]]], [[[0.0, 0.5, -0.5]]], [[[-1.5, -1.7, -0.9]]]]> : tensor<3x1x1x3xf32>
  %21 = stablehlo.constant dense<[-0.8, 1.6, 1.0]> : tensor<3xf32>
  %22 = tfl.conv_2d %19, %20, %21 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x3xf32>
  %23 = stablehlo.concatenate %18, %22, dim = 3 : (tensor<1x2x3x3xf32>, tensor<1x2x3x3xf32>) -> tensor<1x2x3x6xf32>
  %24 = stablehlo.reshape %23 : (tensor<1x2x3x6xf32>) -> tensor<6x2x3xf32>
  %25 = stablehlo.transpose %24, dims = [0, 2, 1] : (tensor<6x2x3xf32>) -> tensor<6x3x2xf32>
  %26 = stablehlo.reshape %25 : (tensor<6x3x2xf32>) -> tensor<1x2x3x6xf32>
  %27 = stablehlo.constant dense<[[[[1.7, -1.1, 1.3, 0.5, -1.7, -1.7]]], [[[-1.1, 1.9, 0.8, -0.1, -0.9, 0.3]]]]> : tensor<2x1x1x6xf32>
  %28 = stablehlo.constant dense<[-1.4, 1.0]> : tensor<2xf32>
  %29 = tfl.conv_2d %26, %27, %28 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x2xf32>
  return %29 : tensor<1x2x3x2xf32>
}
//> - %6 = stablehlo.concatenate %1, %5 {dimension = 3} : tensor<1x2x3x6xf32>
//> - %7 = stablehlo.reshape %6 : tensor<6x2x3xf32>
//> - %8 = stablehlo.transpose %7 {permutation = [0, 2, 1]} : tensor<6x3x2xf32>
//> - %9 = stablehlo.reshape %8 : tensor<1x2x3x6xf32>
//> - %10 = stablehlo.slice %9 {start_indices = [0, 0, 0, 0], limit_indices = [1, 2, 3, 3], strides = [1, 1, 1, 1]} : tensor<1x2x3x3xf32>
//> - %11 = stablehlo.slice %9 {start_indices = [0, 0, 0, 3], limit_indices = [1, 2, 3, 6], strides = [1, 1, 1, 1]} : tensor<1x2x3x3xf32>
//> - %12 = stablehlo.constant dense<[[[[-1.9, 0.3, 0.2]]], [[[-1.8, 0.5, 1.6]]], [[[1.8, -0.7, -2.0]]]]> : tensor<3x1x1x3xf32>
//> - %14 = tfl.conv_2d %11, %12, %13 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x3xf32>
//> - %15 = stablehlo.concatenate %10, %14 {dimension = 3} : tensor<1x2x3x6xf32>
//> - %16 = stablehlo.reshape %15 : tensor<6x2x3xf32>
//> - %17 = stablehlo.transpose %16 {permutation = [0, 2, 1]} : tensor<6x3x2xf32>
//> - %18 = stablehlo.reshape %17 : tensor<1x2x3x6xf32>
//> - %19 = stablehlo.slice %18 {start_indices = [0, 0, 0, 0], limit_indices = [1, 2, 3, 3], strides = [1, 1, 1, 1]} : tensor<1x2x3x3xf32>
//> - %20 = stablehlo.slice %18 {start_indices = [0, 0, 0, 3], limit_indices = [1, 2, 3, 6], strides = [1, 1, 1, 1]} : tensor<1x2x3x3xf32>
//> - %21 = stablehlo.constant dense<[[[[-2.0, -1.1, -1.9]]], [[[0.0, 0.5, -0.5]]], [[[-1.5, -1.7, -0.9]]]]> : tensor<3x1x1x3xf32>
//> - %23 = tfl.conv_2d %20, %21, %22 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x3xf32>
//> and 22 more lines

func.func @through_channelwise_ops(%x: tensor<1x2x3x6xf32>) -> tensor<1x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<1x2x3x6xf32>) -> tensor<6x3x2xf32>
  %1 = stablehlo.transpose %0, dims = [0, 2, 1] : (tensor<6x3x2xf32>) -> tensor<6x2x3xf32>
  %2 = stablehlo.reshape %1 : (tensor<6x2x3xf32>) -> tensor<1x2x3x6xf32>
  %3 = stablehlo.constant dense<[[[[0.2, 0.1, -1.3, -0.7, 1.5, -1.2], [0.8, -0.2, 0.2, 2.0, 0.4, -0.7]]]]> : tensor<1x1x2x6xf32>
  %4 = stablehlo.constant dense<[-0.6, -1.2, -1.4, -0.8, 1.4, -1.0]> : tensor<6xf32>
  %5 = tfl.depthwise_conv_2d %2, %3, %4 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x2x3x6xf32>
  %6 = stablehlo.constant dense<[-0.9, -0.5, -0.7, -0.9, 0.2, 0.2]> : tensor<6xf32>
  %7 = stablehlo.multiply %5, %6 : (tensor<1x2x3x6xf32>, tensor<6xf32>) -> tensor<1x2x3x6xf32>
  %8 = stablehlo.constant dense<0.0> : tensor<f32>
  %9 = stablehlo.maximum %7, %8 : (tensor<1x2x3x6xf32>, tensor<f32>) -> tensor<1x2x3x6xf32>
  %10 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %11 = tfl.mean %9, %10 {keep_dims = true} : tensor<1x1x1x6xf32>
  %12 = stablehlo.reshape %11 : (tensor<1x1x1x6xf32>) -> tensor<1x6xf32>
  %13 = stablehlo.constant dense<[[1.4, 0.2, -0.3, -1.2, -1.9, -0.1], [-1.3, -0.3, 0.1, -1.6, -0.1, 1.2]]> : tensor<2x6xf32>
  %14 = stablehlo.constant dense<[0.7, -0.4]> : tensor<2xf32>
  %15 = tfl.fully_connected %12, %13, %14 : tensor<1x2xf32>
  return %15 : tensor<1x2xf32>
}
//> - %1 = stablehlo.reshape %0 : tensor<6x3x2xf32>
//> - %2 = stablehlo.transpose %1 {permutation = [0, 2, 1]} : tensor<6x2x3xf32>
//> - %3 = stablehlo.reshape %2 : tensor<1x2x3x6xf32>
//> - %4 = stablehlo.constant dense<[[[[0.2, 0.1, -1.3, -0.7, 1.5, -1.2], [0.8, -0.2, 0.2, 2.0, 0.4, -0.7]]]]> : tensor<1x1x2x6xf32>
//> - %5 = stablehlo.constant dense<[-0.6, -1.2, -1.4, -0.8, 1.4, -1.0]> : tensor<6xf32>
//> - %6 = tfl.depthwise_conv_2d %3, %4, %5 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x2x3x6xf32>
//> - %7 = stablehlo.constant dense<[-0.9, -0.5, -0.7, -0.9, 0.2, 0.2]> : tensor<6xf32>
//> - %8 = stablehlo.multiply %6, %7 : tensor<1x2x3x6xf32>
//> - %10 = stablehlo.maximum %8, %9 : tensor<1x2x3x6xf32>
//> - %12 = tfl.mean %10, %11 {keep_dims = true} : tensor<1x1x1x6xf32>
//> - %13 = stablehlo.reshape %12 : tensor<1x6xf32>
//> - %14 = stablehlo.constant dense<[[1.4, 0.2, -0.3, -1.2, -1.9, -0.1], [-1.3, -0.3, 0.1, -1.6, -0.1, 1.2]]> : tensor<2x6xf32>
//> - %16 = tfl.fully_connected %13, %14, %15 : tensor<1x2xf32>
//> + %19 = stablehlo.constant dense<[[[[0.2, -0.7, 0.1, 1.5, -1.3, -1.2], [0.8, 2.0, -0.2, 0.4, 0.2, -0.7]]]]> : tensor<1x1x2x6xf32>
//> + %22 = stablehlo.constant dense<[-0.6, -0.8, -1.2, 1.4, -1.4, -1.0]> : tensor<6xf32>
//> + %23 = tfl.depthwise_conv_2d %0, %19, %22 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x2x3x6xf32>
//> and 7 more lines

func.func @returned(%x: tensor<1x2x3x6xf32>) -> (tensor<1x2x3x6xf32>, tensor<1x2x3x2xf32>) {
  %0 = stablehlo.reshape %x : (tensor<1x2x3x6xf32>) -> tensor<6x2x3xf32>
  %1 = stablehlo.transpose %0, dims = [0, 2, 1] : (tensor<6x2x3xf32>) -> tensor<6x3x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<6x3x2xf32>) -> tensor<1x2x3x6xf32>
  %3 = stablehlo.constant dense<[[[[-1.8, -0.6, 0.6, -0.4, 0.5, -2.0]]], [[[-1.6, -1.9, 0.8, 0.7, 0.2, -1.5]]]]> : tensor<2x1x1x6xf32>
  %4 = stablehlo.constant dense<[0.4, 0.9]> : tensor<2xf32>
  %5 = tfl.conv_2d %2, %3, %4 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x2xf32>
  return %2, %5 : tensor<1x2x3x6xf32>, tensor<1x2x3x2xf32>
}
//> refused: a func.return needs the channels in their order

func.func @added_to_another(%x: tensor<1x2x3x6xf32>, %y: tensor<1x2x3x6xf32>) -> tensor<1x2x3x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<1x2x3x6xf32>) -> tensor<6x2x3xf32>
  %1 = stablehlo.transpose %0, dims = [0, 2, 1] : (tensor<6x2x3xf32>) -> tensor<6x3x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<6x3x2xf32>) -> tensor<1x2x3x6xf32>
  %3 = stablehlo.add %2, %y : (tensor<1x2x3x6xf32>, tensor<1x2x3x6xf32>) -> tensor<1x2x3x6xf32>
  %4 = stablehlo.constant dense<[[[[-0.2, 0.6, -0.4, 1.7, 0.0, -0.3]]], [[[-0.0, 0.0, 0.4, 0.2, -0.6, 0.6]]]]> : tensor<2x1x1x6xf32>
  %5 = stablehlo.constant dense<[-1.0, -0.3]> : tensor<2xf32>
  %6 = tfl.conv_2d %3, %4, %5 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x2xf32>
  return %6 : tensor<1x2x3x2xf32>
}
//> unchanged
