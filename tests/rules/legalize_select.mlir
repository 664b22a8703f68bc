// rule: legalize_select

func.func @infinite_mask(%p: tensor<4xi1>, %x: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.constant dense<0xFF800000> : tensor<4xf32>
  %y = stablehlo.select %p, %x, %n : tensor<4xi1>, tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %3 = stablehlo.select %0, %1, %2 : tensor<4xf32>
//> + %3 = tfl.select_v2 %0, %1, %2 : tensor<4xf32>
