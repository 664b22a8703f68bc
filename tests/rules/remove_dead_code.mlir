// rule: remove_dead_code

func.func @unused(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = stablehlo.exponential %x : tensor<3xf32>
  %b = stablehlo.negate %a : tensor<3xf32>
  %y = stablehlo.abs %x : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.exponential %0 : tensor<3xf32>
//> - %2 = stablehlo.negate %1 : tensor<3xf32>
