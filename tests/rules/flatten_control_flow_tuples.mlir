// rule: flatten_control_flow_tuples

func.func @branch(%p: tensor<i1>, %a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %t = "stablehlo.if"(%p) ({
    %u = stablehlo.tuple %a, %b : tuple<tensor<3xf32>, tensor<3xf32>>
    stablehlo.return %u : tuple<tensor<3xf32>, tensor<3xf32>>
  }, {
    %u = stablehlo.tuple %b, %a : tuple<tensor<3xf32>, tensor<3xf32>>
    stablehlo.return %u : tuple<tensor<3xf32>, tensor<3xf32>>
  }) : (tensor<i1>) -> tuple<tensor<3xf32>, tensor<3xf32>>
  %y = stablehlo.get_tuple_element %t[1] : (tuple<tensor<3xf32>, tensor<3xf32>>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %9 = stablehlo.if %0 ({
//> -   %5 = stablehlo.tuple %1, %2 : tuple<tensor<3xf32>, tensor<3xf32>>
//> -   return %5 : tuple<tensor<3xf32>, tensor<3xf32>>
//> - }, {
//> -   %8 = stablehlo.tuple %2, %1 : tuple<tensor<3xf32>, tensor<3xf32>>
//> -   return %8 : tuple<tensor<3xf32>, tensor<3xf32>>
//> - }) : tuple<tensor<3xf32>, tensor<3xf32>>
//> + %21, %22 = stablehlo.if %0 ({
//> +   %13 = stablehlo.tuple %1, %2 : tuple<tensor<3xf32>, tensor<3xf32>>
//> +   %14 = stablehlo.get_tuple_element %13 {index = 0} : tensor<3xf32>
//> +   %15 = stablehlo.get_tuple_element %13 {index = 1} : tensor<3xf32>
//> +   return %14, %15 : tensor<3xf32>, tensor<3xf32>
//> + }, {
//> +   %18 = stablehlo.tuple %2, %1 : tuple<tensor<3xf32>, tensor<3xf32>>
//> +   %19 = stablehlo.get_tuple_element %18 {index = 0} : tensor<3xf32>
//> +   %20 = stablehlo.get_tuple_element %18 {index = 1} : tensor<3xf32>
//> and 3 more lines
