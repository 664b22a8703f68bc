// rule: fuse_input_shift

func.func @dense(%x: tensor<3x2xf32>) -> tensor<3x3xf32> {
  %0 = stablehlo.multiply %x, %x : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %2 = tfl.mean %0, %1 {keep_dims = true} : tensor<3x1xf32>
  %3 = stablehlo.constant dense<0.01> : tensor<f32>
  %4 = stablehlo.add %2, %3 : (tensor<3x1xf32>, tensor<f32>) -> tensor<3x1xf32>
  %5 = tfl.rsqrt %4 : tensor<3x1xf32>
  %6 = stablehlo.multiply %x, %5 : (tensor<3x2xf32>, tensor<3x1xf32>) -> tensor<3x2xf32>
  %7 = stablehlo.constant dense<[-0.9, -0.2]> : tensor<2xf32>
  %8 = stablehlo.add %6, %7 : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  %9 = stablehlo.constant dense<[[-0.8, 1.9], [0.9, -1.0], [-1.3, 0.8]]> : tensor<3x2xf32>
  %10 = stablehlo.constant dense<[0.3, 0.1, -1.7]> : tensor<3xf32>
  %11 = tfl.fully_connected %8, %9, %10 : tensor<3x3xf32>
  return %11 : tensor<3x3xf32>
}
//> - %8 = stablehlo.constant dense<[-0.9, -0.2]> : tensor<2xf32>
//> - %9 = stablehlo.add %7, %8 : tensor<3x2xf32>
//> - %11 = stablehlo.constant dense<[0.3, 0.1, -1.7]> : tensor<3xf32>
//> - %12 = tfl.fully_connected %9, %10, %11 : tensor<3x3xf32>
//> + %35 = stablehlo.constant dense<[0.64, -0.50999993, -0.69000006]> : tensor<3xf32>
//> + %12 = tfl.fully_connected %7, %10, %35 : tensor<3x3xf32>

func.func @residual(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.multiply %x, %x : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %2 = tfl.mean %0, %1 {keep_dims = true} : tensor<3x1xf32>
  %3 = stablehlo.constant dense<0.01> : tensor<f32>
  %4 = stablehlo.add %2, %3 : (tensor<3x1xf32>, tensor<f32>) -> tensor<3x1xf32>
  %5 = tfl.rsqrt %4 : tensor<3x1xf32>
  %6 = stablehlo.multiply %x, %5 : (tensor<3x2xf32>, tensor<3x1xf32>) -> tensor<3x2xf32>
  %7 = stablehlo.constant dense<[-0.9, -0.2]> : tensor<2xf32>
  %8 = stablehlo.add %6, %7 : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  %9 = stablehlo.constant dense<[[-0.8, 1.9], [0.9, -1.0], [-1.3, 0.8]]> : tensor<3x2xf32>
  %10 = stablehlo.constant dense<[0.3, 0.1, -1.7]> : tensor<3xf32>
  %11 = tfl.fully_connected %8, %9, %10 : tensor<3x3xf32>
  %12 = stablehlo.tanh %11 : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %13 = stablehlo.constant dense<[[2.0, 1.5, -0.6], [0.6, -0.8, -1.0]]> : tensor<2x3xf32>
  %14 = stablehlo.constant dense<[0.7, -0.4]> : tensor<2xf32>
  %15 = tfl.fully_connected %12, %13, %14 : tensor<3x2xf32>
  %16 = stablehlo.add %15, %8 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %16 : tensor<3x2xf32>
}
//> - %8 = stablehlo.constant dense<[-0.9, -0.2]> : tensor<2xf32>
//> - %9 = stablehlo.add %7, %8 : tensor<3x2xf32>
//> - %11 = stablehlo.constant dense<[0.3, 0.1, -1.7]> : tensor<3xf32>
//> - %12 = tfl.fully_connected %9, %10, %11 : tensor<3x3xf32>
//> - %15 = stablehlo.constant dense<[0.7, -0.4]> : tensor<2xf32>
//> - %16 = tfl.fully_connected %13, %14, %15 : tensor<3x2xf32>
//> - %17 = stablehlo.add %16, %9 : tensor<3x2xf32>
//> + %40 = stablehlo.constant dense<[0.64, -0.50999993, -0.69000006]> : tensor<3xf32>
//> + %12 = tfl.fully_connected %7, %10, %40 : tensor<3x3xf32>
//> + %43 = stablehlo.constant dense<[-0.19999999, -0.6]> : tensor<2xf32>
//> + %44 = tfl.fully_connected %13, %14, %43 : tensor<3x2xf32>
//> + %17 = stablehlo.add %44, %7 : tensor<3x2xf32>

func.func @valid_window(%x: tensor<1x3x3x2xf32>) -> tensor<1x2x2x1xf32> {
  %0 = stablehlo.multiply %x, %x : (tensor<1x3x3x2xf32>, tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  %1 = stablehlo.constant dense<[3]> : tensor<1xi32>
  %2 = tfl.mean %0, %1 {keep_dims = true} : tensor<1x3x3x1xf32>
  %3 = stablehlo.constant dense<0.01> : tensor<f32>
  %4 = stablehlo.add %2, %3 : (tensor<1x3x3x1xf32>, tensor<f32>) -> tensor<1x3x3x1xf32>
  %5 = tfl.rsqrt %4 : tensor<1x3x3x1xf32>
  %6 = stablehlo.multiply %x, %5 : (tensor<1x3x3x2xf32>, tensor<1x3x3x1xf32>) -> tensor<1x3x3x2xf32>
  %7 = stablehlo.constant dense<[-0.9, -0.2]> : tensor<2xf32>
  %8 = stablehlo.add %6, %7 : (tensor<1x3x3x2xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
  %9 = stablehlo.constant dense<[[[[-1.4, 0.0], [0.2, 1.5]], [[1.9, 0.5], [0.1, -1.8]]]]> : tensor<1x2x2x2xf32>
  %10 = stablehlo.constant dense<[-1.4]> : tensor<1xf32>
  %11 = tfl.conv_2d %8, %9, %10 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x2x1xf32>
  return %11 : tensor<1x2x2x1xf32>
}
//> - %8 = stablehlo.constant dense<[-0.9, -0.2]> : tensor<2xf32>
//> - %9 = stablehlo.add %7, %8 : tensor<1x3x3x2xf32>
//> - %11 = stablehlo.constant dense<-1.4> : tensor<1xf32>
//> - %12 = tfl.conv_2d %9, %10, %11 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x2x1xf32>
//> + %33 = stablehlo.constant dense<-2.1599998> : tensor<1xf32>
//> + %12 = tfl.conv_2d %7, %10, %33 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x2x1xf32>

func.func @padded_window(%x: tensor<1x3x3x2xf32>) -> tensor<1x3x3x1xf32> {
  %0 = stablehlo.multiply %x, %x : (tensor<1x3x3x2xf32>, tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  %1 = stablehlo.constant dense<[3]> : tensor<1xi32>
  %2 = tfl.mean %0, %1 {keep_dims = true} : tensor<1x3x3x1xf32>
  %3 = stablehlo.constant dense<0.01> : tensor<f32>
  %4 = stablehlo.add %2, %3 : (tensor<1x3x3x1xf32>, tensor<f32>) -> tensor<1x3x3x1xf32>
  %5 = tfl.rsqrt %4 : tensor<1x3x3x1xf32>
  %6 = stablehlo.multiply %x, %5 : (tensor<1x3x3x2xf32>, tensor<1x3x3x1xf32>) -> tensor<1x3x3x2xf32>
  %7 = stablehlo.constant dense<[-0.9, -0.2]> : tensor<2xf32>
  %8 = stablehlo.add %6, %7 : (tensor<1x3x3x2xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
  %9 = stablehlo.constant dense<[[[[-1.4, 0.0], [0.2, 1.5]], [[1.9, 0.5], [0.1, -1.8]]]]> : tensor<1x2x2x2xf32>
  %10 = stablehlo.constant dense<[-1.4]> : tensor<1xf32>
  %11 = tfl.conv_2d %8, %9, %10 {padding = SAME, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x3x1xf32>
  return %11 : tensor<1x3x3x1xf32>
}
//> refused: the layer pads its input with zeros, which would be shifted too

func.func @no_norm(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<1000.0> : tensor<f32>
  %1 = stablehlo.add %x, %0 : (tensor<3x2xf32>, tensor<f32>) -> tensor<3x2xf32>
  %2 = stablehlo.constant dense<[[-0.9, 1.1], [-1.6, -1.0]]> : tensor<2x2xf32>
  %3 = stablehlo.constant dense<[-1.9, 1.0]> : tensor<2xf32>
  %4 = tfl.fully_connected %1, %2, %3 : tensor<3x2xf32>
  return %4 : tensor<3x2xf32>
}
//> unchanged
