// rule: sort_by_counting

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
//> - %6 = stablehlo.sort %0 {dimension = 0} ({
//> - ^bb0(%1: tensor<f32>, %2: tensor<f32>):
//> -   %3 = stablehlo.abs %1 : tensor<f32>
//> -   %4 = stablehlo.abs %2 : tensor<f32>
//> -   %5 = stablehlo.compare %3, %4 {comparison_direction = LT} : tensor<i1>
//> -   return %5 : tensor<i1>
//> - }) : tensor<4x2xf32>
//> + %7 = stablehlo.transpose %0 {permutation = [1, 0]} : tensor<2x4xf32>
//> + %8 = stablehlo.reshape %7 : tensor<2x1x4xf32>
//> + %9 = stablehlo.reshape %7 : tensor<2x4x1xf32>
//> + %10 = stablehlo.abs %8 : tensor<2x1x4xf32>
//> + %11 = stablehlo.abs %9 : tensor<2x4x1xf32>
//> + %12 = stablehlo.compare %10, %11 {comparison_direction = LT} : tensor<2x4x4xi1>
//> + %22 = stablehlo.constant dense_resource<__elided__> : tensor<1x4x4xi1>
//> + %23 = stablehlo.transpose %12 {permutation = [0, 2, 1]} : tensor<2x4x4xi1>
//> + %24 = stablehlo.compare %12, %23 {comparison_direction = NE} : tensor<2x4x4xi1>
//> and 9 more lines
