// rule: decide_select

func.func @never(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %p = stablehlo.constant dense<false> : tensor<i1>
  %c = stablehlo.select %p, %a, %b : tensor<i1>, tensor<3xf32>
  %y = stablehlo.abs %c : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %2 = stablehlo.constant dense<false> : tensor<i1>
//> - %3 = stablehlo.select %2, %0, %1 : tensor<3xf32>
//>   %3 becomes %1
