// rule: expand_cholesky

func.func @lower(%x: tensor<3x8xf32>) -> tensor<3x3xf32> {
  %a = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1] : (tensor<3x8xf32>, tensor<3x8xf32>) -> tensor<3x3xf32>
  %y = stablehlo.cholesky %a, lower = true : tensor<3x3xf32>
  return %y : tensor<3x3xf32>
}
//> - %2 = stablehlo.cholesky %1 {lower = true} : tensor<3x3xf32>
//> + %3 = stablehlo.transpose %1 {permutation = [1, 0]} : tensor<3x3xf32>
//> + %4 = stablehlo.reshape %3 : tensor<1x3x3xf32>
//> + %7 = stablehlo.constant dense<0.0> : tensor<1x3x3xf32>
//> + %8 = stablehlo.constant dense<3> : tensor<i32>
//> + %9 = stablehlo.constant dense<0> : tensor<i32>
//> + %43, %44 = stablehlo.while %9, %7 ({
//> + ^bb0(%10: tensor<i32>, %11: tensor<1x3x3xf32>):
//> +   %13 = stablehlo.compare %10, %8 {comparison_direction = LT} : tensor<i1>
//> +   return %13 : tensor<i1>
//> + }, {
//> + ^bb0(%14: tensor<i32>, %15: tensor<1x3x3xf32>):
//> +   %16 = stablehlo.constant dense<1> : tensor<i32>
//> +   %17 = stablehlo.add %14, %16 : tensor<i32>
//> +   %18 = stablehlo.constant dense<0> : tensor<i32>
//> +   %19 = stablehlo.constant dense<0> : tensor<i32>
//> and 23 more lines
