// rule: lower_onnx_along_axis

func.func @old_softmax_flattens(%x: tensor<2x3x2xf32>) -> tensor<2x3x2xf32> {
  %y = onnx.Softmax %x {axis = 1, opset = 11} : tensor<2x3x2xf32>
  return %y : tensor<2x3x2xf32>
}
//> - %1 = onnx.Softmax %0 {axis = 1, opset = 11} : tensor<2x3x2xf32>
//> + %2 = stablehlo.reshape %0 : tensor<2x6xf32>
//> + %3 = layer.softmax %2 {axis = 1} : tensor<2x6xf32>
//> + %1 = stablehlo.reshape %3 : tensor<2x3x2xf32>
