// rule: lower_onnx_convolution

func.func @same_lower(%x: tensor<1x2x4xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x3x4xf32> {
  %y = onnx.Conv %x, %w {auto_pad = "SAME_LOWER", opset = 20} : tensor<1x3x4xf32>
  return %y : tensor<1x3x4xf32>
}
//> - %2 = onnx.Conv %0, %1 {auto_pad = "SAME_LOWER", opset = 20} : tensor<1x3x4xf32>
//> + %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], padding = [[1, 0]]} : tensor<1x3x4xf32>

func.func @transposed(%x: tensor<1x2x3xf32>, %w: tensor<2x3x3xf32>) -> tensor<1x3x6xf32> {
  %y = onnx.ConvTranspose %x, %w {strides = [2], pads = [1, 1], output_padding = [1], opset = 20} : tensor<1x3x6xf32>
  return %y : tensor<1x3x6xf32>
}
//> - %2 = onnx.ConvTranspose %0, %1 {strides = [2], pads = [1, 1], output_padding = [1], opset = 20} : tensor<1x3x6xf32>
//> + %3 = stablehlo.transpose %1 {permutation = [1, 0, 2]} : tensor<3x2x3xf32>
//> + %4 = stablehlo.reverse %3 {dimensions = [2]} : tensor<3x2x3xf32>
//> + %2 = stablehlo.convolution %0, %4 {dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], padding = [[1, 2]], lhs_dilation = [2]} : tensor<1x3x6xf32>
