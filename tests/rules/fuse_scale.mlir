// rule: fuse_scale
// before: lower_fully_connected, lower_depthwise_convolution, fuse_bias

func.func @square_weights(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[-1.5, 0.5], [0.4, 1.8]]> : tensor<2x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<[1.7, 0.7]> : tensor<2xf32>
  %y = stablehlo.multiply %d, %c : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
//> - %6 = stablehlo.constant dense<[[-1.5, 0.4], [0.5, 1.8]]> : tensor<2x2xf32>
//> - %9 = stablehlo.constant dense<0.0> : tensor<2xf32>
//> - %2 = tfl.fully_connected %0, %6, %9 : tensor<2x2xf32>
//> - %3 = stablehlo.constant dense<[1.7, 0.7]> : tensor<2xf32>
//> - %4 = stablehlo.multiply %2, %3 : tensor<2x2xf32>
//> + %14 = stablehlo.constant dense<[[-2.5500002, 0.68], [0.35, 1.26]]> : tensor<2x2xf32>
//> + %16 = stablehlo.constant dense<0.0> : tensor<2xf32>
//> + %4 = tfl.fully_connected %0, %14, %16 : tensor<2x2xf32>

func.func @depthwise_with_bias(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x1x2xf32> {
  %w = stablehlo.constant dense<[[[[1.9], [-0.3]]], [[[1.5], [-1.9]]]]> : tensor<2x1x2x1xf32>
  %d = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x2x2x2xf32>, tensor<2x1x2x1xf32>) -> tensor<1x2x1x2xf32>
  %b = stablehlo.constant dense<[1.6, -1.1]> : tensor<2xf32>
  %a = stablehlo.add %d, %b : (tensor<1x2x1x2xf32>, tensor<2xf32>) -> tensor<1x2x1x2xf32>
  %c = stablehlo.constant dense<[3.0, -0.7]> : tensor<2xf32>
  %y = stablehlo.divide %a, %c : (tensor<1x2x1x2xf32>, tensor<2xf32>) -> tensor<1x2x1x2xf32>
  return %y : tensor<1x2x1x2xf32>
}
//> - %12 = stablehlo.constant dense<[[[[1.9, 1.5], [-0.3, -1.9]]]]> : tensor<1x1x2x2xf32>
//> - %15 = stablehlo.constant dense<[1.6, -1.1]> : tensor<2xf32>
//> - %4 = tfl.depthwise_conv_2d %0, %12, %15 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x2x1x2xf32>
//> - %5 = stablehlo.constant dense<[3.0, -0.7]> : tensor<2xf32>
//> - %6 = stablehlo.divide %4, %5 : tensor<1x2x1x2xf32>
//> + %20 = stablehlo.constant dense<[[[[0.6333333, -2.142857], [-0.1, 2.7142856]]]]> : tensor<1x1x2x2xf32>
//> + %22 = stablehlo.constant dense<[0.53333336, 1.5714287]> : tensor<2xf32>
//> + %6 = tfl.depthwise_conv_2d %0, %20, %22 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1, depth_multiplier = 1} : tensor<1x2x1x2xf32>

func.func @infinite_factor(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[-1.0, 1.1], [0.2, -1.2]]> : tensor<2x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<0x7F800000> : tensor<f32>
  %y = stablehlo.multiply %d, %c : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
//> refused: the factor could overflow the weights
