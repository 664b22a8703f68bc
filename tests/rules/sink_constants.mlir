// rule: sink_constants

func.func @branch(%p: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %c = stablehlo.constant dense<[0.7, -1.6]> : tensor<2xf32>
  %y = "stablehlo.if"(%p) ({
    stablehlo.return %x : tensor<2xf32>
  }, {
    %z = stablehlo.add %x, %c : tensor<2xf32>
    stablehlo.return %z : tensor<2xf32>
  }) : (tensor<i1>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %2 = stablehlo.constant dense<[0.7, -1.6]> : tensor<2xf32>
//> - %7 = stablehlo.if %0 ({
//> -   return %1 : tensor<2xf32>
//> - }, {
//> -   %6 = stablehlo.add %1, %2 : tensor<2xf32>
//> -   return %6 : tensor<2xf32>
//> - }) : tensor<2xf32>
//> + %7 = stablehlo.if %0 ({
//> +   return %1 : tensor<2xf32>
//> + }, {
//> +   %9 = stablehlo.constant dense<[0.7, -1.6]> : tensor<2xf32>
//> +   %11 = stablehlo.add %1, %9 : tensor<2xf32>
//> +   return %11 : tensor<2xf32>
//> + }) : tensor<2xf32>
