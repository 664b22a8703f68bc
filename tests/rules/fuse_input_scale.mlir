// rule: fuse_input_scale

func.func @two_readers(%x: tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<3x1xf32>) {
  %0 = stablehlo.constant dense<[-1.7, -0.4]> : tensor<2xf32>
  %1 = stablehlo.multiply %x, %0 : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  %2 = stablehlo.constant dense<[[-0.9, 1.1], [-1.6, -1.0]]> : tensor<2x2xf32>
  %3 = stablehlo.constant dense<[-1.9, 1.0]> : tensor<2xf32>
  %4 = tfl.fully_connected %1, %2, %3 : tensor<3x2xf32>
  %5 = stablehlo.constant dense<[[1.4, 2.0]]> : tensor<1x2xf32>
  %6 = stablehlo.constant dense<[0.3]> : tensor<1xf32>
  %7 = tfl.fully_connected %1, %5, %6 : tensor<3x1xf32>
  return %4, %7 : tensor<3x2xf32>, tensor<3x1xf32>
}
//> - %1 = stablehlo.constant dense<[-1.7, -0.4]> : tensor<2xf32>
//> - %2 = stablehlo.multiply %0, %1 : tensor<3x2xf32>
//> - %3 = stablehlo.constant dense<[[-0.9, 1.1], [-1.6, -1.0]]> : tensor<2x2xf32>
//> - %5 = tfl.fully_connected %2, %3, %4 : tensor<3x2xf32>
//> - %6 = stablehlo.constant dense<[[1.4, 2.0]]> : tensor<1x2xf32>
//> - %8 = tfl.fully_connected %2, %6, %7 : tensor<3x1xf32>
//> + %10 = stablehlo.constant dense<[[1.53, -0.44000003], [2.72, 0.4]]> : tensor<2x2xf32>
//> + %5 = tfl.fully_connected %0, %10, %4 : tensor<3x2xf32>
//> + %13 = stablehlo.constant dense<[[-2.38, -0.8]]> : tensor<1x2xf32>
//> + %8 = tfl.fully_connected %0, %13, %7 : tensor<3x1xf32>

func.func @padded_window(%x: tensor<1x3x3x2xf32>) -> tensor<1x3x3x1xf32> {
  %0 = stablehlo.constant dense<3.0> : tensor<f32>
  %1 = stablehlo.divide %x, %0 : (tensor<1x3x3x2xf32>, tensor<f32>) -> tensor<1x3x3x2xf32>
  %2 = stablehlo.constant dense<[[[[-0.0, -1.6], [1.4, -0.3]], [[-0.8, -0.5], [2.0, 0.5]]]]> : tensor<1x2x2x2xf32>
  %3 = stablehlo.constant dense<[-1.0]> : tensor<1xf32>
  %4 = tfl.conv_2d %1, %2, %3 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x3x1xf32>
  return %4 : tensor<1x3x3x1xf32>
}
//> - %1 = stablehlo.constant dense<3.0> : tensor<f32>
//> - %2 = stablehlo.divide %0, %1 : tensor<1x3x3x2xf32>
//> - %3 = stablehlo.constant dense<[[[[-0.0, -1.6], [1.4, -0.3]], [[-0.8, -0.5], [2.0, 0.5]]]]> : tensor<1x2x2x2xf32>
//> - %5 = tfl.conv_2d %2, %3, %4 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x3x1xf32>
//> + %9 = stablehlo.constant dense<[[[[-0.0, -0.53333336], [0.46666667, -0.1]], [[-0.26666668, -0.16666667], [0.6666667, 0.16666667]]]]> : tensor<1x2x2x2xf32>
//> + %5 = tfl.conv_2d %0, %9, %4 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x3x1xf32>

func.func @also_returned(%x: tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
  %0 = stablehlo.constant dense<[-1.7, -0.4]> : tensor<2xf32>
  %1 = stablehlo.multiply %x, %0 : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  %2 = stablehlo.constant dense<[[-0.9, 1.1], [-1.6, -1.0]]> : tensor<2x2xf32>
  %3 = stablehlo.constant dense<[-1.9, 1.0]> : tensor<2xf32>
  %4 = tfl.fully_connected %1, %2, %3 : tensor<3x2xf32>
  return %4, %1 : tensor<3x2xf32>, tensor<3x2xf32>
}
//> unchanged

func.func @per_row(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.constant dense<[[0.1], [1.3]]> : tensor<2x1xf32>
  %1 = stablehlo.multiply %x, %0 : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.constant dense<[[-0.9, 1.1], [-1.6, -1.0]]> : tensor<2x2xf32>
  %3 = stablehlo.constant dense<[-1.9, 1.0]> : tensor<2xf32>
  %4 = tfl.fully_connected %1, %2, %3 : tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}
//> unchanged

func.func @huge(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<1.0e+30> : tensor<f32>
  %1 = stablehlo.multiply %x, %0 : (tensor<3x2xf32>, tensor<f32>) -> tensor<3x2xf32>
  %2 = stablehlo.constant dense<[[-0.9, 1.1], [-1.6, -1.0]]> : tensor<2x2xf32>
  %3 = stablehlo.constant dense<[-1.9, 1.0]> : tensor<2xf32>
  %4 = tfl.fully_connected %1, %2, %3 : tensor<3x2xf32>
  return %4 : tensor<3x2xf32>
}
//> refused: the factor could overflow the weights
