// rule: logic_on_booleans

func.func @sum(%a: tensor<4xi1>, %b: tensor<4xi1>) -> tensor<4xi1> {
  %y = stablehlo.add %a, %b : tensor<4xi1>
  return %y : tensor<4xi1>
}
//> - %2 = stablehlo.add %0, %1 : tensor<4xi1>
//> + %2 = stablehlo.or %0, %1 : tensor<4xi1>
