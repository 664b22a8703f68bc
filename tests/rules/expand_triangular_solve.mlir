// rule: expand_triangular_solve

func.func @upper_transposed_on_the_right(%b: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %a = stablehlo.constant dense<[[2.0, 0.5, -1.0], [9.0, 1.5, 0.25], [9.0, 9.0, -3.0]]> : tensor<3x3xf32>
  %y = "stablehlo.triangular_solve"(%a, %b) <{left_side = false, lower = false, unit_diagonal = false, transpose_a = #stablehlo<transpose TRANSPOSE>}> : (tensor<3x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<[[2.0, 0.5, -1.0], [9.0, 1.5, 0.25], [9.0, 9.0, -3.0]]> : tensor<3x3xf32>
//> - %2 = stablehlo.triangular_solve %1, %0 {transpose_a = TRANSPOSE} : tensor<2x3xf32>
//> + %6 = stablehlo.constant dense<[[[-3.0, 9.0, 9.0], [0.25, 1.5, 9.0], [-1.0, 0.5, 2.0]]]> : tensor<1x3x3xf32>
//> + %7 = stablehlo.transpose %0 {permutation = [1, 0]} : tensor<3x2xf32>
//> + %8 = stablehlo.reshape %7 : tensor<1x3x2xf32>
//> + %9 = stablehlo.reverse %8 {dimensions = [1]} : tensor<1x3x2xf32>
//> + %22 = stablehlo.constant dense<[[[0.0, 0.0, 0.0], [0.25, 0.0, 0.0], [-1.0, 0.5, 0.0]]]> : tensor<1x3x3xf32>
//> + %25 = stablehlo.constant dense<0.0> : tensor<1x3x2xf32>
//> + %26 = stablehlo.constant dense<3> : tensor<i32>
//> + %27 = stablehlo.constant dense<0> : tensor<i32>
//> + %57, %58 = stablehlo.while %27, %25 ({
//> + ^bb0(%28: tensor<i32>, %29: tensor<1x3x2xf32>):
//> +   %31 = stablehlo.compare %28, %26 {comparison_direction = LT} : tensor<i1>
//> +   return %31 : tensor<i1>
//> + }, {
//> + ^bb0(%32: tensor<i32>, %33: tensor<1x3x2xf32>):
//> and 25 more lines

func.func @lower_unit(%a: tensor<2x3x3xf32>, %b: tensor<2x3x2xf32>) -> tensor<2x3x2xf32> {
  %y = "stablehlo.triangular_solve"(%a, %b) <{left_side = true, lower = true, unit_diagonal = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}> : (tensor<2x3x3xf32>, tensor<2x3x2xf32>) -> tensor<2x3x2xf32>
  return %y : tensor<2x3x2xf32>
}
//> - %2 = stablehlo.triangular_solve %0, %1 {left_side = true, lower = true, unit_diagonal = true, transpose_a = NO_TRANSPOSE} : tensor<2x3x2xf32>
//> + %12 = stablehlo.constant dense<[[[true, true, true], [false, true, true], [false, false, true]]]> : tensor<1x3x3xi1>
//> + %13 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %14 = stablehlo.select %12, %13, %0 : tensor<2x3x3xf32>
//> + %17 = stablehlo.constant dense<0.0> : tensor<2x3x2xf32>
//> + %18 = stablehlo.constant dense<3> : tensor<i32>
//> + %19 = stablehlo.constant dense<0> : tensor<i32>
//> + %41, %2 = stablehlo.while %19, %17 ({
//> + ^bb0(%20: tensor<i32>, %21: tensor<2x3x2xf32>):
//> +   %23 = stablehlo.compare %20, %18 {comparison_direction = LT} : tensor<i1>
//> +   return %23 : tensor<i1>
//> + }, {
//> + ^bb0(%24: tensor<i32>, %25: tensor<2x3x2xf32>):
//> +   %26 = stablehlo.constant dense<1> : tensor<i32>
//> +   %27 = stablehlo.add %24, %26 : tensor<i32>
//> +   %28 = stablehlo.constant dense<0> : tensor<i32>
//> and 12 more lines
