// rule: lower_onnx_reshape
// before: lower_onnx_shape, lower_onnx_gather

func.func @shape_arithmetic_folds(%x: tensor<{b}x3x4xf32>) -> tensor<{b}x12xf32> {
  %s = onnx.Shape %x {opset = 20} : tensor<3xi64>
  %i = stablehlo.constant dense<[0]> : tensor<1xi64>
  %n = onnx.Gather %s, %i {opset = 20} : tensor<1xi64>
  %m = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %t = onnx.Concat %n, %m {axis = 0, opset = 20} : tensor<2xi64>
  %y = onnx.Reshape %x, %t {opset = 20} : tensor<{b}x12xf32>
  return %y : tensor<{b}x12xf32>
}
//> - %3 = layer.sizes {sizes = [#dim<b>]} : tensor<1xi64>
//> - %4 = stablehlo.constant dense<-1> : tensor<1xi64>
//> - %5 = onnx.Concat %3, %4 {axis = 0, opset = 20} : tensor<2xi64>
//> + %5 = layer.sizes {sizes = [#dim<b>, -1]} : tensor<2xi64>
//> - %5 = layer.sizes {sizes = [#dim<b>, -1]} : tensor<2xi64>
//> - %6 = onnx.Reshape %0, %5 {opset = 20} : tensor<{b}x12xf32>
//> + %6 = stablehlo.reshape %0 : tensor<{b}x12xf32>

func.func @shape_from_data(%x: tensor<6xf32>, %t: tensor<2xi64>) -> tensor<2x3xf32> {
  %y = onnx.Reshape %x, %t {opset = 20} : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> refused: its `shape` depends on the data, not only on shapes
//> not converted: cannot convert `onnx.Reshape`: its `shape` depends on the data, not only on shapes
