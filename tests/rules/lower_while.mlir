// rule: lower_while

func.func @captures(%x: tensor<2xf32>, %step: tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>) {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %y:2 = stablehlo.while(%i = %z, %a = %x) : tensor<i32>, tensor<2xf32> cond {
    %n = stablehlo.constant dense<3> : tensor<i32>
    %p = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  } do {
    %o = stablehlo.constant dense<1> : tensor<i32>
    %j = stablehlo.add %i, %o : tensor<i32>
    %b = stablehlo.multiply %a, %step : tensor<2xf32>
    stablehlo.return %j, %b : tensor<i32>, tensor<2xf32>
  }
  return %y#0, %y#1 : tensor<i32>, tensor<2xf32>
}
//> - %13, %14 = stablehlo.while %2, %0 ({
//> - ^bb0(%3: tensor<i32>, %4: tensor<2xf32>):
//> -   %5 = stablehlo.constant dense<3> : tensor<i32>
//> -   %6 = stablehlo.compare %3, %5 {comparison_direction = LT} : tensor<i1>
//> -   return %6 : tensor<i1>
//> - }, {
//> - ^bb0(%7: tensor<i32>, %8: tensor<2xf32>):
//> -   %9 = stablehlo.constant dense<1> : tensor<i32>
//> -   %10 = stablehlo.add %7, %9 : tensor<i32>
//> -   %12 = stablehlo.multiply %8, %1 : tensor<2xf32>
//> -   return %10, %12 : tensor<i32>, tensor<2xf32>
//> - }) : tensor<i32>, tensor<2xf32>
//> + %13, %14, %28 = tfl.while %2, %0, %1 ({
//> + ^bb0(%15: tensor<i32>, %16: tensor<2xf32>, %17: tensor<2xf32>):
//> +   %18 = stablehlo.constant dense<3> : tensor<i32>
//> +   %19 = stablehlo.compare %15, %18 {comparison_direction = LT} : tensor<i1>
//> and 8 more lines
