// rule: expose_quantized_ends

func.func @output(%x: tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.125:3>> {
  %y = stablehlo.uniform_quantize %x : tensor<2x!quant.uniform<i8:f32, 0.125:3>>
  return %y : tensor<2x!quant.uniform<i8:f32, 0.125:3>>
}
