// rule: case_to_ifs

func.func @three(%i: tensor<i32>, %a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2xf32>) -> tensor<2xf32> {
  %y = "stablehlo.case"(%i) ({
    stablehlo.return %a : tensor<2xf32>
  }, {
    stablehlo.return %b : tensor<2xf32>
  }, {
    stablehlo.return %c : tensor<2xf32>
  }) : (tensor<i32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %7 = stablehlo.case %0 ({
//> -   return %1 : tensor<2xf32>
//> - }, {
//> -   return %2 : tensor<2xf32>
//> - }, {
//> -   return %3 : tensor<2xf32>
//> - }) : tensor<2xf32>
//> + %8 = stablehlo.constant dense<0> : tensor<i32>
//> + %9 = stablehlo.compare %0, %8 {comparison_direction = LT} : tensor<i1>
//> + %10 = stablehlo.constant dense<3> : tensor<i32>
//> + %11 = stablehlo.select %9, %10, %0 : tensor<i32>
//> + %12 = stablehlo.constant dense<1> : tensor<i32>
//> + %13 = stablehlo.compare %11, %12 {comparison_direction = LT} : tensor<i1>
//> + %7 = stablehlo.if %13 ({
//> +   return %1 : tensor<2xf32>
//> + }, {
//> and 9 more lines
