// rule: lower_onnx_grid_sample

func.func @reflection(%x: tensor<1x2x3x3xf32>, %g: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %y = onnx.GridSample %x, %g {padding_mode = "reflection", opset = 20} : tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}
//> - %2 = onnx.GridSample %0, %1 {padding_mode = "reflection", opset = 20} : tensor<1x2x2x2xf32>
//> + %3 = stablehlo.slice %1 {start_indices = [0, 0, 0, 1], limit_indices = [1, 2, 2, 2], strides = [1, 1, 1, 1]} : tensor<1x2x2x1xf32>
//> + %4 = stablehlo.reshape %3 : tensor<1x2x2xf32>
//> + %5 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %6 = stablehlo.add %4, %5 : tensor<1x2x2xf32>
//> + %9 = stablehlo.constant dense<3.0> : tensor<f32>
//> + %10 = stablehlo.multiply %6, %9 : tensor<1x2x2xf32>
//> + %11 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %12 = stablehlo.subtract %10, %11 : tensor<1x2x2xf32>
//> + %13 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %14 = stablehlo.multiply %12, %13 : tensor<1x2x2xf32>
//> + %17 = stablehlo.constant dense<3.0> : tensor<f32>
//> + %18 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %19 = stablehlo.add %14, %18 : tensor<1x2x2xf32>
//> + %20 = stablehlo.abs %19 : tensor<1x2x2xf32>
//> + %26 = stablehlo.constant dense<6.0> : tensor<f32>
//> and 107 more lines
