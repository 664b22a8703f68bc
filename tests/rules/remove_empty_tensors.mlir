// rule: remove_empty_tensors

func.func @concatenation(%a: tensor<0x3xf32>, %b: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = stablehlo.concatenate %a, %b, dim = 0 : (tensor<0x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = stablehlo.concatenate %0, %1 {dimension = 0} : tensor<2x3xf32>
//>   %2 becomes %1

func.func @product(%a: tensor<2x0xf32>, %b: tensor<0x3xf32>) -> tensor<2x3xf32> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x0xf32>, tensor<0x3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = stablehlo.dot_general %0, %1 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x3xf32>
//> + %2 = stablehlo.constant dense<0.0> : tensor<2x3xf32>
