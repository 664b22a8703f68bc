// rule: expand_reduce

func.func @odd_count(%x: tensor<5x2xi32>) -> tensor<2xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %y = stablehlo.reduce(%x init: %z) applies stablehlo.xor across dimensions = [0] : (tensor<5x2xi32>, tensor<i32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}
//> - %1 = stablehlo.constant dense<0> : tensor<i32>
//> - %5 = stablehlo.reduce %0, %1 applies stablehlo.xor {dimensions = [0]} : tensor<2xi32>
//> + %6 = stablehlo.slice %0 {start_indices = [0, 0], limit_indices = [3, 2], strides = [2, 1]} : tensor<2x2xi32>
//> + %7 = stablehlo.slice %0 {start_indices = [1, 0], limit_indices = [4, 2], strides = [2, 1]} : tensor<2x2xi32>
//> + %8 = stablehlo.xor %6, %7 : tensor<2x2xi32>
//> + %9 = stablehlo.slice %0 {start_indices = [4, 0], limit_indices = [5, 2], strides = [1, 1]} : tensor<1x2xi32>
//> + %10 = stablehlo.concatenate %8, %9 {dimension = 0} : tensor<3x2xi32>
//> + %11 = stablehlo.slice %10 {start_indices = [0, 0], limit_indices = [1, 2], strides = [1, 1]} : tensor<1x2xi32>
//> + %12 = stablehlo.slice %10 {start_indices = [1, 0], limit_indices = [2, 2], strides = [1, 1]} : tensor<1x2xi32>
//> + %13 = stablehlo.xor %11, %12 : tensor<1x2xi32>
//> + %14 = stablehlo.slice %10 {start_indices = [2, 0], limit_indices = [3, 2], strides = [1, 1]} : tensor<1x2xi32>
//> + %15 = stablehlo.concatenate %13, %14 {dimension = 0} : tensor<2x2xi32>
//> + %16 = stablehlo.slice %15 {start_indices = [0, 0], limit_indices = [1, 2], strides = [1, 1]} : tensor<1x2xi32>
//> + %17 = stablehlo.slice %15 {start_indices = [1, 0], limit_indices = [2, 2], strides = [1, 1]} : tensor<1x2xi32>
//> + %18 = stablehlo.xor %16, %17 : tensor<1x2xi32>
//> + %5 = stablehlo.reshape %18 : tensor<2xi32>

func.func @symbolic_count(%x: tensor<2x{n}xi32>, %z: tensor<i32>) -> tensor<2xi32> {
  %y = stablehlo.reduce(%x init: %z) applies stablehlo.xor across dimensions = [1] : (tensor<2x{n}xi32>, tensor<i32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}
//> - %5 = stablehlo.reduce %0, %1 applies stablehlo.xor {dimensions = [1]} : tensor<2xi32>
//> + %6 = stablehlo.transpose %0 {permutation = [1, 0]} : tensor<{n}x2xi32>
//> + %7 = stablehlo.broadcast_in_dim %1 : tensor<1x2xi32>
//> + %8 = layer.sizes {sizes = [#dim<n>]} : tensor<i32>
//> + %9 = stablehlo.constant dense<0> : tensor<i32>
//> + %22, %23 = stablehlo.while %9, %7 ({
//> + ^bb0(%10: tensor<i32>, %11: tensor<1x2xi32>):
//> +   %13 = stablehlo.compare %10, %8 {comparison_direction = LT} : tensor<i1>
//> +   return %13 : tensor<i1>
//> + }, {
//> + ^bb0(%14: tensor<i32>, %15: tensor<1x2xi32>):
//> +   %16 = stablehlo.constant dense<1> : tensor<i32>
//> +   %17 = stablehlo.add %14, %16 : tensor<i32>
//> +   %18 = stablehlo.constant dense<0> : tensor<i32>
//> +   %20 = stablehlo.dynamic_slice %6, %14, %18 {slice_sizes = [1, 2]} : tensor<1x2xi32>
//> +   %21 = stablehlo.xor %15, %20 : tensor<1x2xi32>
//> and 3 more lines
