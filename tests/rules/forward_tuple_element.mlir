// rule: forward_tuple_element

func.func @second(%a: tensor<3xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %t = stablehlo.tuple %a, %b : tuple<tensor<3xf32>, tensor<2xf32>>
  %y = stablehlo.get_tuple_element %t[1] : (tuple<tensor<3xf32>, tensor<2xf32>>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %2 = stablehlo.tuple %0, %1 : tuple<tensor<3xf32>, tensor<2xf32>>
//> - %3 = stablehlo.get_tuple_element %2 {index = 1} : tensor<2xf32>
//>   %3 becomes %1
