// rule: lower_onnx_cast

func.func @to_integers(%x: tensor<4xf32>) -> tensor<4xi64> {
  %y = onnx.Cast %x {to = 7, opset = 20} : tensor<4xi64>
  return %y : tensor<4xi64>
}
//> - %1 = onnx.Cast %0 {to = 7, opset = 20} : tensor<4xi64>
//> + %1 = stablehlo.convert %0 : tensor<4xi64>

func.func @training_dropout(%x: tensor<4xf32>) -> tensor<4xf32> {
  %r = stablehlo.constant dense<0.5> : tensor<f32>
  %t = stablehlo.constant dense<true> : tensor<i1>
  %y = onnx.Dropout %x, %r, %t {opset = 20} : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> refused: in training mode it is random
//> not converted: cannot convert `onnx.Dropout`: in training mode it is random
