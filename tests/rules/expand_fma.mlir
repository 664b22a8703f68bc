// rule: expand_fma

func.func @three(%a: tensor<3xf32>, %b: tensor<3xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  %y = stablehlo.fma %a, %b, %c : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %3 = stablehlo.fma %0, %1, %2 : tensor<3xf32>
//> + %4 = stablehlo.multiply %0, %1 : tensor<3xf32>
//> + %3 = stablehlo.add %4, %2 : tensor<3xf32>
