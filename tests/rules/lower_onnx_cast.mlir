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

func.func @half_a_size(%x: tensor<{n}xf32>) -> tensor<1xi64> {
  %s = layer.sizes {sizes = [#dim<n>]} : tensor<1xi64>
  %f = stablehlo.convert %s : (tensor<1xi64>) -> tensor<1xf32>
  %h = stablehlo.constant dense<0.5> : tensor<1xf32>
  %m = stablehlo.multiply %f, %h : tensor<1xf32>
  %w = stablehlo.floor %m : tensor<1xf32>
  %y = onnx.Cast %w {to = 7, opset = 20} : tensor<1xi64>
  return %y : tensor<1xi64>
}
//> - %1 = layer.sizes {sizes = [#dim<n>]} : tensor<1xi64>
//> - %2 = stablehlo.convert %1 : tensor<1xf32>
//> - %3 = stablehlo.constant dense<0.5> : tensor<1xf32>
//> - %4 = stablehlo.multiply %2, %3 : tensor<1xf32>
//> - %5 = stablehlo.floor %4 : tensor<1xf32>
//> - %6 = onnx.Cast %5 {to = 7, opset = 20} : tensor<1xi64>
//> + %6 = layer.sizes {sizes = [#dim<floordiv(n,2)>]} : tensor<1xi64>
