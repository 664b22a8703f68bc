// rule: merge_dense_layers

func.func @widening(%x: tensor<2x3x2xf32>) -> tensor<2x3x3xf32> {
  %0 = stablehlo.constant dense<[[0.3, 1.7], [0.4, 1.1], [1.4, 1.1], [-1.3, -0.9]]> : tensor<4x2xf32>
  %1 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
  %2 = tfl.fully_connected %x, %0, %1 {keep_num_dims = true} : tensor<2x3x4xf32>
  %3 = stablehlo.constant dense<[[-1.2, -0.2, 1.7, 1.9], [0.5, -1.9, 0.2, -1.3], [1.8, 1.5, 1.5, -0.2]]> : tensor<3x4xf32>
  %4 = stablehlo.constant dense<[0.7, -1.0, -1.5]> : tensor<3xf32>
  %5 = tfl.fully_connected %2, %3, %4 {keep_num_dims = true} : tensor<2x3x3xf32>
  return %5 : tensor<2x3x3xf32>
}
//> - %1 = stablehlo.constant dense<[[0.3, 1.7], [0.4, 1.1], [1.4, 1.1], [-1.3, -0.9]]> : tensor<4x2xf32>
//> - %2 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
//> - %3 = tfl.fully_connected %0, %1, %2 {keep_num_dims = true} : tensor<2x3x4xf32>
//> - %4 = stablehlo.constant dense<[[-1.2, -0.2, 1.7, 1.9], [0.5, -1.9, 0.2, -1.3], [1.8, 1.5, 1.5, -0.2]]> : tensor<3x4xf32>
//> - %5 = stablehlo.constant dense<[0.7, -1.0, -1.5]> : tensor<3xf32>
//> - %6 = tfl.fully_connected %3, %4, %5 {keep_num_dims = true} : tensor<2x3x3xf32>
//> + %8 = stablehlo.constant dense<[[-0.52999973, -2.1], [1.3599998, 0.1500001], [3.5, 6.54]]> : tensor<3x2xf32>
//> + %16 = stablehlo.constant dense<[3.9800003, -3.65, 2.41]> : tensor<3xf32>
//> + %6 = tfl.fully_connected %0, %8, %16 {keep_num_dims = true} : tensor<2x3x3xf32>

func.func @before_a_convolution(%x: tensor<1x2x3x2xf32>) -> tensor<1x2x3x3xf32> {
  %0 = stablehlo.constant dense<[[0.3, 1.7], [0.4, 1.1], [1.4, 1.1], [-1.3, -0.9]]> : tensor<4x2xf32>
  %1 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
  %2 = tfl.fully_connected %x, %0, %1 {keep_num_dims = true} : tensor<1x2x3x4xf32>
  %3 = stablehlo.constant dense<[[[[-0.5, 0.3, 0.6, 0.8]]], [[[1.7, -0.2, 0.8, 1.2]]], [[[0.9, 0.3, -0.4, 0.1]]]]> : tensor<3x1x1x4xf32>
  %4 = stablehlo.constant dense<[0.7, -1.0, -1.5]> : tensor<3xf32>
  %5 = tfl.conv_2d %2, %3, %4 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x3xf32>
  return %5 : tensor<1x2x3x3xf32>
}
//> - %1 = stablehlo.constant dense<[[0.3, 1.7], [0.4, 1.1], [1.4, 1.1], [-1.3, -0.9]]> : tensor<4x2xf32>
//> - %2 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
//> - %3 = tfl.fully_connected %0, %1, %2 {keep_num_dims = true} : tensor<1x2x3x4xf32>
//> - %4 = stablehlo.constant dense<[[[[-0.5, 0.3, 0.6, 0.8]]], [[[1.7, -0.2, 0.8, 1.2]]], [[[0.9, 0.3, -0.4, 0.1]]]]> : tensor<3x1x1x4xf32>
//> - %5 = stablehlo.constant dense<[0.7, -1.0, -1.5]> : tensor<3xf32>
//> - %6 = tfl.conv_2d %3, %4, %5 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x3xf32>
//> + %12 = stablehlo.constant dense<[[[[-0.2299999, -0.5799999]]], [[[-0.00999999, 2.4700003]]], [[[-0.29999998, 1.3299999]]]]> : tensor<3x1x1x2xf32>
//> + %20 = stablehlo.constant dense<[2.42, -0.48000002, -2.1100001]> : tensor<3xf32>
//> + %6 = tfl.conv_2d %0, %12, %20 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x3xf32>

func.func @low_rank(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = stablehlo.constant dense<[[-1.1, -0.4, -0.3, 0.1]]> : tensor<1x4xf32>
  %1 = stablehlo.constant dense<[-0.7]> : tensor<1xf32>
  %2 = tfl.fully_connected %x, %0, %1 : tensor<2x1xf32>
  %3 = stablehlo.constant dense<[[-1.6], [-0.9], [-0.1], [-1.6]]> : tensor<4x1xf32>
  %4 = stablehlo.constant dense<[-0.9, -0.9, -1.8, 0.3]> : tensor<4xf32>
  %5 = tfl.fully_connected %2, %3, %4 : tensor<2x4xf32>
  return %5 : tensor<2x4xf32>
}
//> unchanged

func.func @wide_filter(%x: tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32> {
  %0 = stablehlo.constant dense<[[0.1], [1.3]]> : tensor<2x1xf32>
  %1 = stablehlo.constant dense<[-0.2, -0.3]> : tensor<2xf32>
  %2 = tfl.fully_connected %x, %0, %1 {keep_num_dims = true} : tensor<1x3x3x2xf32>
  %3 = stablehlo.constant dense<[[[[-0.3, -0.9], [1.0, -0.8]], [[-1.1, 1.2], [0.9, 1.9]]]]> : tensor<1x2x2x2xf32>
  %4 = stablehlo.constant dense<[1.9]> : tensor<1xf32>
  %5 = tfl.conv_2d %2, %3, %4 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x3x1xf32>
  return %5 : tensor<1x3x3x1xf32>
}
//> unchanged
