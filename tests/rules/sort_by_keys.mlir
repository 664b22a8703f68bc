// rule: sort_by_keys

func.func @second_operand_decides_first(%a: tensor<6xi32>, %b: tensor<6xi1>) -> (tensor<6xi32>, tensor<6xi1>) {
  %y:2 = "stablehlo.sort"(%a, %b) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%i: tensor<i32>, %j: tensor<i32>, %p: tensor<i1>, %q: tensor<i1>):
    %g = stablehlo.compare GT, %p, %q : (tensor<i1>, tensor<i1>) -> tensor<i1>
    %e = stablehlo.compare EQ, %p, %q : (tensor<i1>, tensor<i1>) -> tensor<i1>
    %l = stablehlo.compare LT, %i, %j : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %t = stablehlo.select %e, %l, %g : tensor<i1>, tensor<i1>
    stablehlo.return %t : tensor<i1>
  }) : (tensor<6xi32>, tensor<6xi1>) -> (tensor<6xi32>, tensor<6xi1>)
  return %y#0, %y#1 : tensor<6xi32>, tensor<6xi1>
}
//> - %10, %11 = stablehlo.sort %0, %1 {dimension = 0} ({
//> - ^bb0(%2: tensor<i32>, %3: tensor<i32>, %4: tensor<i1>, %5: tensor<i1>):
//> -   %6 = stablehlo.compare %4, %5 {comparison_direction = GT} : tensor<i1>
//> -   %7 = stablehlo.compare %4, %5 {comparison_direction = EQ} : tensor<i1>
//> -   %8 = stablehlo.compare %2, %3 {comparison_direction = LT} : tensor<i1>
//> -   %9 = stablehlo.select %7, %8, %6 : tensor<i1>
//> -   return %9 : tensor<i1>
//> - }) : tensor<6xi32>, tensor<6xi1>
//> + %12 = stablehlo.reshape %0 : tensor<1x6xi32>
//> + %13 = stablehlo.reshape %1 : tensor<1x6xi1>
//> + %14 = stablehlo.not %12 : tensor<1x6xi32>
//> + %15 = stablehlo.constant dense<6> : tensor<i32>
//> + %16, %17 = tfl.topk_v2 %14, %15 : tensor<1x6xi32>, tensor<1x6xi32>
//> + %18 = tfl.gather %13, %17 {axis = 1, batch_dims = 1} : tensor<1x6xi1>
//> + %19 = stablehlo.constant dense<6> : tensor<i32>
//> + %20 = stablehlo.convert %18 : tensor<1x6xi32>
//> and 6 more lines

func.func @by_magnitude(%x: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %y = "stablehlo.sort"(%x) <{dimension = 0 : i64}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %u = stablehlo.abs %a : tensor<f32>
    %v = stablehlo.abs %b : tensor<f32>
    %p = stablehlo.compare LT, %u, %v : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
//> refused: its comparator is more than a comparison of keys
