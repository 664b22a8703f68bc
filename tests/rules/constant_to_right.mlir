// rule: constant_to_right

func.func @sum(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = stablehlo.constant dense<[0.6, -0.4]> : tensor<2xf32>
  %y = stablehlo.add %c, %x : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %2 = stablehlo.add %1, %0 : tensor<2xf32>
//> + %2 = stablehlo.add %0, %1 : tensor<2xf32>
