// rule: hoist_loop_invariants

func.func @limit(%x: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %n = stablehlo.constant dense<5> : tensor<i32>
  %y:2 = stablehlo.while(%i = %x, %m = %n) : tensor<i32>, tensor<i32> cond {
    %p = stablehlo.compare LT, %i, %m : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  } do {
    %j = stablehlo.add %i, %m : tensor<i32>
    stablehlo.return %j, %m : tensor<i32>, tensor<i32>
  }
  return %y#0, %y#1 : tensor<i32>, tensor<i32>
}
//> - %8, %9 = stablehlo.while %0, %1 ({
//> - ^bb0(%2: tensor<i32>, %3: tensor<i32>):
//> -   %4 = stablehlo.compare %2, %3 {comparison_direction = LT} : tensor<i1>
//> -   return %4 : tensor<i1>
//> - }, {
//> - ^bb0(%5: tensor<i32>, %6: tensor<i32>):
//> -   %7 = stablehlo.add %5, %6 : tensor<i32>
//> -   return %7, %6 : tensor<i32>, tensor<i32>
//> - }) : tensor<i32>, tensor<i32>
//> + %8 = stablehlo.while %0 ({
//> + ^bb0(%10: tensor<i32>):
//> +   %12 = stablehlo.compare %10, %1 {comparison_direction = LT} : tensor<i1>
//> +   return %12 : tensor<i1>
//> + }, {
//> + ^bb0(%13: tensor<i32>):
//> +   %15 = stablehlo.add %13, %1 : tensor<i32>
//> and 3 more lines
