// rule: lower_onnx_reduce

func.func @axes_as_an_attribute(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %y = onnx.ReduceMean %x {axes = [-1], opset = 11} : tensor<2x1xf32>
  return %y : tensor<2x1xf32>
}
//> - %1 = onnx.ReduceMean %0 {axes = [-1], opset = 11} : tensor<2x1xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %6 = stablehlo.reduce %0, %5 applies stablehlo.add {dimensions = [1]} : tensor<2xf32>
//> + %7 = stablehlo.reshape %6 : tensor<2x1xf32>
//> + %10 = stablehlo.constant dense<3.0> : tensor<f32>
//> + %1 = stablehlo.divide %7, %10 : tensor<2x1xf32>
