// rule: drop_second_rounding

func.func @twice(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = layer.fake_quantize %x {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
  %y = layer.fake_quantize %a {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %2 = layer.fake_quantize %1 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
//>   %2 becomes %1
