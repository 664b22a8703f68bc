// rule: lower_if

func.func @different_captures(%p: tensor<i1>, %a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %y = "stablehlo.if"(%p) ({
    stablehlo.return %a : tensor<2xf32>
  }, {
    %z = stablehlo.abs %b : tensor<2xf32>
    stablehlo.return %z : tensor<2xf32>
  }) : (tensor<i1>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %6 = stablehlo.if %0 ({
//> -   return %1 : tensor<2xf32>
//> - }, {
//> -   %5 = stablehlo.abs %2 : tensor<2xf32>
//> -   return %5 : tensor<2xf32>
//> - }) : tensor<2xf32>
//> + %6 = tfl.if %0, %1, %2 ({
//> + ^bb0(%7: tensor<2xf32>, %8: tensor<2xf32>):
//> +   return %7 : tensor<2xf32>
//> + }, {
//> + ^bb0(%9: tensor<2xf32>, %10: tensor<2xf32>):
//> +   %11 = stablehlo.abs %10 : tensor<2xf32>
//> +   return %11 : tensor<2xf32>
//> + }) : tensor<2xf32>
