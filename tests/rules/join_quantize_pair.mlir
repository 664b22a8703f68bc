// rule: join_quantize_pair

func.func @same(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = layer.quantize %x {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xi8>
  %y = layer.dequantize %a {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = layer.quantize %0 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xi8>
//> - %2 = layer.dequantize %1 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
//> + %2 = layer.fake_quantize %0 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>

func.func @other(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = layer.quantize %x {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xi8>
  %y = layer.dequantize %a {grid = tensor<!quant.uniform<i8:f32, 1.25e-1:4>>} : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> refused: the two have different parameters
