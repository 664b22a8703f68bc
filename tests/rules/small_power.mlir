// rule: small_power

func.func @cube(%x: tensor<3xf32>) -> tensor<3xf32> {
  %c = stablehlo.constant dense<3.0> : tensor<3xf32>
  %y = stablehlo.power %x, %c : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.constant dense<3.0> : tensor<3xf32>
//> - %2 = stablehlo.power %0, %1 : tensor<3xf32>
//> + %3 = stablehlo.multiply %0, %0 : tensor<3xf32>
//> + %2 = stablehlo.multiply %3, %0 : tensor<3xf32>
