// rule: cancel_negations

func.func @not_equal(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi1> {
  %p = stablehlo.compare EQ, %a, %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %y = stablehlo.not %p : tensor<4xi1>
  return %y : tensor<4xi1>
}
//> - %2 = stablehlo.compare %0, %1 {comparison_direction = EQ} : tensor<4xi1>
//> - %3 = stablehlo.not %2 : tensor<4xi1>
//> + %3 = stablehlo.compare %0, %1 {comparison_direction = NE} : tensor<4xi1>

func.func @twice(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = stablehlo.negate %x : tensor<3xf32>
  %b = stablehlo.negate %a : tensor<3xf32>
  %y = stablehlo.sine %b : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.negate %0 : tensor<3xf32>
//> - %2 = stablehlo.negate %1 : tensor<3xf32>
//>   %2 becomes %0
