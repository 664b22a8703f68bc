// rule: raise_control_flow

func.func @branch(%p: tensor<i1>, %x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = tfl.if %p, %x ({
  ^bb0(%a: tensor<2x3xf32>):
    %b = tfl.neg %a : tensor<2x3xf32>
    return %b : tensor<2x3xf32>
  }, {
  ^bb0(%a: tensor<2x3xf32>):
    %b = tfl.abs %a : tensor<2x3xf32>
    return %b : tensor<2x3xf32>
  }) : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %6 = tfl.if %0, %1 ({
//> - ^bb0(%2: tensor<2x3xf32>):
//> -   %3 = tfl.neg %2 : tensor<2x3xf32>
//> -   return %3 : tensor<2x3xf32>
//> - }, {
//> - ^bb0(%4: tensor<2x3xf32>):
//> -   %5 = tfl.abs %4 : tensor<2x3xf32>
//> -   return %5 : tensor<2x3xf32>
//> - }) : tensor<2x3xf32>
//> + %6 = stablehlo.if %0 ({
//> +   %8 = tfl.neg %1 : tensor<2x3xf32>
//> +   return %8 : tensor<2x3xf32>
//> + }, {
//> +   %10 = tfl.abs %1 : tensor<2x3xf32>
//> +   return %10 : tensor<2x3xf32>
//> + }) : tensor<2x3xf32>

func.func @loop(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %three = stablehlo.constant dense<3> : tensor<i32>
  %left, %y = tfl.while %three, %x ({
  ^bb0(%n: tensor<i32>, %a: tensor<2x3xf32>):
    %zero = stablehlo.constant dense<0> : tensor<i32>
    %more = tfl.greater %n, %zero : tensor<i1>
    return %more : tensor<i1>
  }, {
  ^bb0(%n: tensor<i32>, %a: tensor<2x3xf32>):
    %one = stablehlo.constant dense<1> : tensor<i32>
    %m = tfl.sub %n, %one : tensor<i32>
    %b = tfl.sin %a : tensor<2x3xf32>
    return %m, %b : tensor<i32>, tensor<2x3xf32>
  }) : tensor<i32>, tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %11, %12 = tfl.while %1, %0 ({
//> - ^bb0(%2: tensor<i32>, %3: tensor<2x3xf32>):
//> -   %4 = stablehlo.constant dense<0> : tensor<i32>
//> -   %5 = tfl.greater %2, %4 : tensor<i1>
//> -   return %5 : tensor<i1>
//> - }, {
//> - ^bb0(%6: tensor<i32>, %7: tensor<2x3xf32>):
//> -   %8 = stablehlo.constant dense<1> : tensor<i32>
//> -   %9 = tfl.sub %6, %8 : tensor<i32>
//> -   %10 = tfl.sin %7 : tensor<2x3xf32>
//> -   return %9, %10 : tensor<i32>, tensor<2x3xf32>
//> - }) : tensor<i32>, tensor<2x3xf32>
//> + %11, %12 = stablehlo.while %1, %0 ({
//> + ^bb0(%13: tensor<i32>, %14: tensor<2x3xf32>):
//> +   %15 = stablehlo.constant dense<0> : tensor<i32>
//> +   %16 = tfl.greater %13, %15 : tensor<i1>
//> and 8 more lines
