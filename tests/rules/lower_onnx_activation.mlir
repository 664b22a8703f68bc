// rule: lower_onnx_activation

func.func @clip_without_a_minimum(%x: tensor<4xf32>, %h: tensor<f32>) -> tensor<4xf32> {
  %y = onnx.Clip %x, %h {absent = [1], opset = 20} : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %2 = onnx.Clip %0, %1 {absent = [1], opset = 20} : tensor<4xf32>
//> + %2 = stablehlo.minimum %0, %1 : tensor<4xf32>
