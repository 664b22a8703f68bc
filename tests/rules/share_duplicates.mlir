// rule: share_duplicates

func.func @twice(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = stablehlo.sine %x : tensor<3xf32>
  %b = stablehlo.sine %x : tensor<3xf32>
  %y = stablehlo.add %a, %b : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %2 = stablehlo.sine %0 : tensor<3xf32>
//>   %2 becomes %1
