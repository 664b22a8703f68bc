// rule: lower_onnx_pool

func.func @ceil_mode(%x: tensor<1x1x5xf32>) -> tensor<1x1x3xf32> {
  %y = onnx.AveragePool %x {kernel_shape = [2], strides = [2], ceil_mode = 1, count_include_pad = 1, opset = 20} : tensor<1x1x3xf32>
  return %y : tensor<1x1x3xf32>
}
//> - %1 = onnx.AveragePool %0 {kernel_shape = [2], strides = [2], ceil_mode = 1, count_include_pad = 1, opset = 20} : tensor<1x1x3xf32>
//> + %6 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %7 = stablehlo.reduce_window %0, %6 applies stablehlo.add {window_dimensions = [1, 1, 2], window_strides = [1, 1, 2], padding = [[0, 0], [0, 0], [0, 1]]} : tensor<1x1x3xf32>
//> + %51 = stablehlo.constant dense<[[[2.0, 2.0, 1.0]]]> : tensor<1x1x3xf32>
//> + %1 = stablehlo.divide %7, %51 : tensor<1x1x3xf32>
