// rule: legalize_uniform

func.func @pair(%x: tensor<4xf32>) -> tensor<4xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>
  %y = stablehlo.uniform_dequantize %q : (tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = stablehlo.uniform_quantize %0 : tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>
//> + %1 = tfl.quantize %0 : tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>
//> - %2 = stablehlo.uniform_dequantize %1 : tensor<4xf32>
//> + %2 = tfl.dequantize %1 : tensor<4xf32>
