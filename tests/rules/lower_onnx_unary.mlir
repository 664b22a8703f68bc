// rule: lower_onnx_unary

func.func @round(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = onnx.Round %x {opset = 20} : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = onnx.Round %0 {opset = 20} : tensor<4xf32>
//> + %1 = stablehlo.round_nearest_even %0 : tensor<4xf32>
