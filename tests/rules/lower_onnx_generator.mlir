// rule: lower_onnx_generator

func.func @lower_triangle(%x: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %y = onnx.Trilu %x {upper = 0, opset = 20} : tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}
//> - %1 = onnx.Trilu %0 {upper = 0, opset = 20} : tensor<3x4xf32>
//> + %14 = stablehlo.constant dense<[[false, true, true, true], [false, false, true, true], [false, false, false, true]]> : tensor<3x4xi1>
//> + %15 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %1 = stablehlo.select %14, %15, %0 : tensor<3x4xf32>
