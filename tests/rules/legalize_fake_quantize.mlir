// rule: legalize_fake_quantize

func.func @signed(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = layer.fake_quantize %x {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = layer.fake_quantize %0 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
//> + %2 = tfl.quantize %0 : tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>
//> + %1 = tfl.dequantize %2 : tensor<4xf32>
