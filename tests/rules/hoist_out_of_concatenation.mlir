// rule: hoist_out_of_concatenation

func.func @unary(%a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<5xf32> {
  %s = stablehlo.tanh %a : tensor<2xf32>
  %t = stablehlo.tanh %b : tensor<3xf32>
  %y = stablehlo.concatenate %s, %t, dim = 0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}
//> - %2 = stablehlo.tanh %0 : tensor<2xf32>
//> - %3 = stablehlo.tanh %1 : tensor<3xf32>
//> - %4 = stablehlo.concatenate %2, %3 {dimension = 0} : tensor<5xf32>
//> + %5 = stablehlo.concatenate %0, %1 {dimension = 0} : tensor<5xf32>
//> + %4 = stablehlo.tanh %5 : tensor<5xf32>

func.func @shared_second_operand(%a: tensor<2x3xf32>, %b: tensor<1x3xf32>, %c: tensor<3xf32>) -> tensor<3x3xf32> {
  %s = stablehlo.add %a, %c : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %t = stablehlo.add %b, %c : (tensor<1x3xf32>, tensor<3xf32>) -> tensor<1x3xf32>
  %y = stablehlo.concatenate %s, %t, dim = 0 : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<3x3xf32>
  return %y : tensor<3x3xf32>
}
//> - %3 = stablehlo.add %0, %2 : tensor<2x3xf32>
//> - %4 = stablehlo.add %1, %2 : tensor<1x3xf32>
//> - %5 = stablehlo.concatenate %3, %4 {dimension = 0} : tensor<3x3xf32>
//> + %6 = stablehlo.concatenate %0, %1 {dimension = 0} : tensor<3x3xf32>
//> + %5 = stablehlo.add %6, %2 : tensor<3x3xf32>

func.func @part_with_another_user(%a: tensor<2xf32>, %b: tensor<3xf32>) -> (tensor<5xf32>, tensor<2xf32>) {
  %s = stablehlo.tanh %a : tensor<2xf32>
  %t = stablehlo.tanh %b : tensor<3xf32>
  %y = stablehlo.concatenate %s, %t, dim = 0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  return %y, %s : tensor<5xf32>, tensor<2xf32>
}
//> refused: a part has other users
