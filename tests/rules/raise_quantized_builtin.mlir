// rule: raise_quantized_builtin

func.func @relu(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %q = tfl.quantize %x : tensor<2x3x!quant.uniform<i8:f32, 0.125>>
  %r = tfl.relu %q : tensor<2x3x!quant.uniform<i8:f32, 0.125>>
  %y = tfl.dequantize %r : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = tfl.quantize %0 : tensor<2x3x!quant.uniform<i8:f32, 1.25e-1>>
//> + %1 = stablehlo.uniform_quantize %0 : tensor<2x3x!quant.uniform<i8:f32, 1.25e-1>>
//> - %2 = tfl.relu %1 : tensor<2x3x!quant.uniform<i8:f32, 1.25e-1>>
//> + %5 = stablehlo.uniform_dequantize %1 : tensor<2x3xf32>
//> + %6 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %7 = stablehlo.maximum %5, %6 : tensor<2x3xf32>
//> + %2 = stablehlo.uniform_quantize %7 : tensor<2x3x!quant.uniform<i8:f32, 1.25e-1>>
//> - %3 = tfl.dequantize %2 : tensor<2x3xf32>
//> + %3 = stablehlo.uniform_dequantize %2 : tensor<2x3xf32>
