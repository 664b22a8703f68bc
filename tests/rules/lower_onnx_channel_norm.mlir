// rule: lower_onnx_channel_norm

func.func @lrn_of_even_size(%x: tensor<1x4x2x2xf32>) -> tensor<1x4x2x2xf32> {
  %y = onnx.LRN %x {size = 2, opset = 20} : tensor<1x4x2x2xf32>
  return %y : tensor<1x4x2x2xf32>
}
//> - %1 = onnx.LRN %0 {size = 2, opset = 20} : tensor<1x4x2x2xf32>
//> + %2 = stablehlo.multiply %0, %0 : tensor<1x4x2x2xf32>
//> + %6 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %7 = stablehlo.reduce_window %2, %6 applies stablehlo.add {window_dimensions = [1, 2, 1, 1], padding = [[0, 0], [0, 1], [0, 0], [0, 0]]} : tensor<1x4x2x2xf32>
//> + %8 = stablehlo.constant dense<5.0e-5> : tensor<f32>
//> + %9 = stablehlo.multiply %7, %8 : tensor<1x4x2x2xf32>
//> + %10 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %11 = stablehlo.add %9, %10 : tensor<1x4x2x2xf32>
//> + %12 = stablehlo.constant dense<0.75> : tensor<f32>
//> + %13 = stablehlo.power %11, %12 : tensor<1x4x2x2xf32>
//> + %1 = stablehlo.divide %0, %13 : tensor<1x4x2x2xf32>
