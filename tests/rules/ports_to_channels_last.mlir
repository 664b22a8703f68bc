// rule: ports_to_channels_last
// channels_last: auto

func.func @image_and_sequence(%x: tensor<1x2x3x4xf32>, %y: tensor<1x3x5xf32>) -> (tensor<1x2x3x4xf32>, tensor<1x3x5xf32>) {
  %0 = stablehlo.constant dense<[[[1.9]], [[1.1]]]> : tensor<2x1x1xf32>
  %1 = stablehlo.multiply %x, %0 : (tensor<1x2x3x4xf32>, tensor<2x1x1xf32>) -> tensor<1x2x3x4xf32>
  %2 = stablehlo.transpose %1, dims = [0, 2, 3, 1] : (tensor<1x2x3x4xf32>) -> tensor<1x3x4x2xf32>
  %3 = stablehlo.constant dense<[[[[-1.2, -1.1]]], [[[0.8, -0.3]]]]> : tensor<2x1x1x2xf32>
  %4 = stablehlo.constant dense<[0.4, 0.9]> : tensor<2xf32>
  %5 = tfl.conv_2d %2, %3, %4 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x4x2xf32>
  %6 = stablehlo.transpose %5, dims = [0, 3, 1, 2] : (tensor<1x3x4x2xf32>) -> tensor<1x2x3x4xf32>
  %7 = stablehlo.add %6, %x : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
  %8 = stablehlo.tanh %y : (tensor<1x3x5xf32>) -> tensor<1x3x5xf32>
  return %7, %8 : tensor<1x2x3x4xf32>, tensor<1x3x5xf32>
}
//> - func.func @image_and_sequence(%0: tensor<1x2x3x4xf32>, %1: tensor<1x3x5xf32>) -> (tensor<1x2x3x4xf32>, tensor<1x3x5xf32>) {
//> -   %2 = stablehlo.constant dense<[[[1.9]], [[1.1]]]> : tensor<2x1x1xf32>
//> -   %3 = stablehlo.multiply %0, %2 : tensor<1x2x3x4xf32>
//> -   %4 = stablehlo.transpose %3 {permutation = [0, 2, 3, 1]} : tensor<1x3x4x2xf32>
//> -   %5 = stablehlo.constant dense<[[[[-1.2, -1.1]]], [[[0.8, -0.3]]]]> : tensor<2x1x1x2xf32>
//> -   %6 = stablehlo.constant dense<[0.4, 0.9]> : tensor<2xf32>
//> -   %7 = tfl.conv_2d %4, %5, %6 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x3x4x2xf32>
//> -   %8 = stablehlo.transpose %7 {permutation = [0, 3, 1, 2]} : tensor<1x2x3x4xf32>
//> -   %9 = stablehlo.add %8, %0 : tensor<1x2x3x4xf32>
//> -   %10 = stablehlo.tanh %1 : tensor<1x3x5xf32>
//> -   return %9, %10 : tensor<1x2x3x4xf32>, tensor<1x3x5xf32>
//> - }
//> + func.func @image_and_sequence(%11: tensor<1x3x4x2xf32>, %12: tensor<1x3x5xf32>) -> (tensor<1x3x4x2xf32>, tensor<1x3x5xf32>) {
//> +   %13 = stablehlo.transpose %11 {permutation = [0, 3, 1, 2]} : tensor<1x2x3x4xf32>
//> +   %14 = stablehlo.constant dense<[[[1.9]], [[1.1]]]> : tensor<2x1x1xf32>
//> +   %15 = stablehlo.multiply %13, %14 : tensor<1x2x3x4xf32>
//> and 10 more lines
