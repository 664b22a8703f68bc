// rule: flatten_signature

func.func @pair(%a: tensor<3xf32>, %b: tensor<2xf32>) -> tuple<tensor<3xf32>, tensor<2xf32>> {
  %t = stablehlo.tuple %a, %b : tuple<tensor<3xf32>, tensor<2xf32>>
  return %t : tuple<tensor<3xf32>, tensor<2xf32>>
}
//> - func.func @pair(%0: tensor<3xf32>, %1: tensor<2xf32>) -> tuple<tensor<3xf32>, tensor<2xf32>> {
//> -   %2 = stablehlo.tuple %0, %1 : tuple<tensor<3xf32>, tensor<2xf32>>
//> -   return %2 : tuple<tensor<3xf32>, tensor<2xf32>>
//> - }
//> + func.func @pair(%3: tensor<3xf32>, %4: tensor<2xf32>) -> (tensor<3xf32>, tensor<2xf32>) {
//> +   %5 = stablehlo.tuple %3, %4 : tuple<tensor<3xf32>, tensor<2xf32>>
//> +   %6 = stablehlo.get_tuple_element %5 {index = 0} : tensor<3xf32>
//> +   %7 = stablehlo.get_tuple_element %5 {index = 1} : tensor<2xf32>
//> +   return %6, %7 : tensor<3xf32>, tensor<2xf32>
//> + }
