// rule: lower_onnx_runtime_quantized

func.func @sum(%a: tensor<4xui8>, %b: tensor<4xui8>) -> tensor<4xui8> {
  %s = stablehlo.constant dense<0.05> : tensor<f32>
  %t = stablehlo.constant dense<0.13> : tensor<f32>
  %z = stablehlo.constant dense<100> : tensor<ui8>
  %y = com.microsoft.QLinearAdd %a, %s, %z, %b, %s, %z, %t, %z {opset = 1} : tensor<4xui8>
  return %y : tensor<4xui8>
}
//> - %2 = stablehlo.constant dense<0.05> : tensor<f32>
//> - %3 = stablehlo.constant dense<0.13> : tensor<f32>
//> - %4 = stablehlo.constant dense<100> : tensor<ui8>
//> - %5 = com.microsoft.QLinearAdd %0, %2, %4, %1, %2, %4, %3, %4 {opset = 1} : tensor<4xui8>
//> + %6 = layer.dequantize %0 {grid = tensor<!quant.uniform<u8:f32, 5.0e-2:100>>} : tensor<4xf32>
//> + %7 = layer.dequantize %1 {grid = tensor<!quant.uniform<u8:f32, 5.0e-2:100>>} : tensor<4xf32>
//> + %8 = stablehlo.add %6, %7 : tensor<4xf32>
//> + %5 = layer.quantize %8 {grid = tensor<!quant.uniform<u8:f32, 1.3e-1:100>>} : tensor<4xui8>
