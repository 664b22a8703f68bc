// rule: lower_onnx_shape

func.func @symbolic(%x: tensor<{b}x3x4xf32>) -> tensor<2xi64> {
  %y = onnx.Shape %x {end = -1, opset = 20} : tensor<2xi64>
  return %y : tensor<2xi64>
}
//> - %1 = onnx.Shape %0 {end = -1, opset = 20} : tensor<2xi64>
//> + %1 = layer.sizes {sizes = [#dim<b>, 3]} : tensor<2xi64>
