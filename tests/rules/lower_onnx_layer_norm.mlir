// rule: lower_onnx_layer_norm

func.func @rms(%x: tensor<2x3xf32>, %s: tensor<3xf32>) -> tensor<2x3xf32> {
  %y = onnx.RMSNormalization %x, %s {opset = 23} : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = onnx.RMSNormalization %0, %1 {opset = 23} : tensor<2x3xf32>
//> + %13 = stablehlo.multiply %0, %0 : tensor<2x3xf32>
//> + %17 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %18 = stablehlo.reduce %13, %17 applies stablehlo.add {dimensions = [1]} : tensor<2xf32>
//> + %19 = stablehlo.reshape %18 : tensor<2x1xf32>
//> + %22 = stablehlo.constant dense<3.0> : tensor<f32>
//> + %23 = stablehlo.divide %19, %22 : tensor<2x1xf32>
//> + %24 = stablehlo.constant dense<1.0e-5> : tensor<f32>
//> + %25 = stablehlo.add %23, %24 : tensor<2x1xf32>
//> + %26 = stablehlo.rsqrt %25 : tensor<2x1xf32>
//> + %27 = stablehlo.multiply %0, %26 : tensor<2x3xf32>
//> + %2 = stablehlo.multiply %27, %1 : tensor<2x3xf32>
