// rule: defer_transpose_elementwise

func.func @bias_on_a_cube(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %t = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %c = stablehlo.constant dense<[[[1.1]], [[1.4]]]> : tensor<2x1x1xf32>
  %y = stablehlo.add %t, %c : (tensor<1x2x2x2xf32>, tensor<2x1x1xf32>) -> tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [0, 3, 1, 2]} : tensor<1x2x2x2xf32>
//> - %2 = stablehlo.constant dense<[[[1.1]], [[1.4]]]> : tensor<2x1x1xf32>
//> - %3 = stablehlo.add %1, %2 : tensor<1x2x2x2xf32>
//> + %5 = stablehlo.constant dense<[[[[1.1, 1.4]]]]> : tensor<1x1x1x2xf32>
//> + %6 = stablehlo.add %0, %5 : tensor<1x2x2x2xf32>
//> + %3 = stablehlo.transpose %6 {permutation = [0, 3, 1, 2]} : tensor<1x2x2x2xf32>

func.func @other_operand(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %t = stablehlo.transpose %a, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %y = stablehlo.add %t, %b : tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}
//> refused: another operand would need a transpose of its own

func.func @other_user(%a: tensor<2x3xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
  %t = stablehlo.transpose %a, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %y = stablehlo.abs %t : tensor<3x2xf32>
  return %y, %t : tensor<3x2xf32>, tensor<3x2xf32>
}
//> refused: the transpose has other users
