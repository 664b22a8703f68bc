// rule: type_builtin_regions

func.func @branch(%p: tensor<i1>, %x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = tfl.if %p, %x ({
  ^bb0(%a: tensor<?x3xf32>):
    %b = tfl.neg %a : tensor<2x3xf32>
    return %b : tensor<2x3xf32>
  }, {
  ^bb0(%a: tensor<?x3xf32>):
    %b = tfl.abs %a : tensor<2x3xf32>
    return %b : tensor<2x3xf32>
  }) : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %6 = tfl.if %0, %1 ({
//> - ^bb0(%2: tensor<?x3xf32>):
//> -   %3 = tfl.neg %2 : tensor<2x3xf32>
//> -   return %3 : tensor<2x3xf32>
//> - }, {
//> - ^bb0(%4: tensor<?x3xf32>):
//> -   %5 = tfl.abs %4 : tensor<2x3xf32>
//> -   return %5 : tensor<2x3xf32>
//> - }) : tensor<2x3xf32>
//> + %6 = tfl.if %0, %1 ({
//> + ^bb0(%7: tensor<2x3xf32>):
//> +   %8 = tfl.neg %7 : tensor<2x3xf32>
//> +   return %8 : tensor<2x3xf32>
//> + }, {
//> + ^bb0(%9: tensor<2x3xf32>):
//> +   %10 = tfl.abs %9 : tensor<2x3xf32>
//> and 2 more lines
