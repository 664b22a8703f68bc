// rule: remove_neutral_operand

func.func @times_one(%x: tensor<3xf32>) -> tensor<3xf32> {
  %c = stablehlo.constant dense<1.0> : tensor<3xf32>
  %a = stablehlo.multiply %x, %c : tensor<3xf32>
  %y = stablehlo.abs %a : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.constant dense<1.0> : tensor<3xf32>
//> - %2 = stablehlo.multiply %0, %1 : tensor<3xf32>
//>   %2 becomes %0

func.func @all_bits(%x: tensor<3xui8>) -> tensor<3xui8> {
  %c = stablehlo.constant dense<255> : tensor<3xui8>
  %a = stablehlo.and %x, %c : tensor<3xui8>
  %y = stablehlo.add %a, %x : tensor<3xui8>
  return %y : tensor<3xui8>
}
//> - %1 = stablehlo.constant dense<255> : tensor<3xui8>
//> - %2 = stablehlo.and %0, %1 : tensor<3xui8>
//>   %2 becomes %0
