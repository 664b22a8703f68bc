// rule: scatter_one_window

func.func @maybe_out_of_range(%x: tensor<4x3xf32>, %i: tensor<1xi32>, %u: tensor<2x3xf32>) -> tensor<4x3xf32> {
  %y = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.multiply %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<4x3xf32>, tensor<1xi32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %y : tensor<4x3xf32>
}
//> - %6 = stablehlo.scatter %0, %1, %2 applies stablehlo.multiply {update_window_dims = [0, 1], scatter_dims_to_operand_dims = [0], index_vector_dim = 0} : tensor<4x3xf32>
//> + %7 = stablehlo.reshape %1 : tensor<i32>
//> + %9 = stablehlo.constant dense<0> : tensor<i32>
//> + %10 = stablehlo.constant dense<0> : tensor<i32>
//> + %11 = stablehlo.compare %7, %10 {comparison_direction = GE} : tensor<i1>
//> + %12 = stablehlo.constant dense<2> : tensor<i32>
//> + %13 = stablehlo.compare %7, %12 {comparison_direction = LE} : tensor<i1>
//> + %14 = stablehlo.and %11, %13 : tensor<i1>
//> + %16 = stablehlo.dynamic_slice %0, %7, %9 {slice_sizes = [2, 3]} : tensor<2x3xf32>
//> + %17 = stablehlo.multiply %16, %2 : tensor<2x3xf32>
//> + %18 = stablehlo.select %14, %17, %16 : tensor<2x3xf32>
//> + %6 = stablehlo.dynamic_update_slice %0, %18, %7, %9 : tensor<4x3xf32>
