// rule: expose_quantized_ends

func.func @output(%x: tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.125:3>> {
  %y = stablehlo.uniform_quantize %x : tensor<2x!quant.uniform<i8:f32, 0.125:3>>
  return %y : tensor<2x!quant.uniform<i8:f32, 0.125:3>>
}
//> - func.func @output(%0: tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 1.25e-1:3>> {
//> -   %1 = stablehlo.uniform_quantize %0 : tensor<2x!quant.uniform<i8:f32, 1.25e-1:3>>
//> -   return %1 : tensor<2x!quant.uniform<i8:f32, 1.25e-1:3>>
//> - }
//> + func.func @output(%2: tensor<2xf32>) -> tensor<2xi8> {
//> +   %3 = layer.quantize %2 {grid = tensor<!quant.uniform<i8:f32, 1.25e-1:3>>} : tensor<2xi8>
//> +   return %3 : tensor<2xi8>
//> + }
