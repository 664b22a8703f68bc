// rule: type_quantized_ends

func.func @both(%x: tensor<4xi8>) -> tensor<4xi8> {
  %a = layer.dequantize %x {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
  %y = layer.quantize %a {grid = tensor<!quant.uniform<i8:f32, 1.25e-1:4>>} : tensor<4xi8>
  return %y : tensor<4xi8>
}
//> - func.func @both(%0: tensor<4xi8>) -> tensor<4xi8> {
//> -   %1 = layer.dequantize %0 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
//> -   %2 = layer.quantize %1 {grid = tensor<!quant.uniform<i8:f32, 1.25e-1:4>>} : tensor<4xi8>
//> -   return %2 : tensor<4xi8>
//> - }
//> + func.func @both(%3: tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>) -> tensor<4x!quant.uniform<i8:f32, 1.25e-1:4>> {
//> +   %4 = stablehlo.uniform_dequantize %3 : tensor<4xf32>
//> +   %5 = stablehlo.uniform_quantize %4 : tensor<4x!quant.uniform<i8:f32, 1.25e-1:4>>
//> +   return %5 : tensor<4x!quant.uniform<i8:f32, 1.25e-1:4>>
//> + }
