// rule: subtract_to_add

func.func @mean(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = stablehlo.constant dense<[0.7, 1.8]> : tensor<2xf32>
  %y = stablehlo.subtract %x, %c : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %1 = stablehlo.constant dense<[0.7, 1.8]> : tensor<2xf32>
//> - %2 = stablehlo.subtract %0, %1 : tensor<2xf32>
//> + %4 = stablehlo.constant dense<[-0.7, -1.8]> : tensor<2xf32>
//> + %2 = stablehlo.add %0, %4 : tensor<2xf32>
