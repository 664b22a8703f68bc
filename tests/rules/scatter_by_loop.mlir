// rule: scatter_by_loop

func.func @overlapping_windows(%x: tensor<5xf32>, %i: tensor<4x1xi32>, %u: tensor<4x2xf32>) -> tensor<5xf32> {
  %y = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.multiply %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<5xf32>, tensor<4x1xi32>, tensor<4x2xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}
//> - %6 = stablehlo.scatter %0, %1, %2 applies stablehlo.multiply {update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1} : tensor<5xf32>
//> + %7 = stablehlo.reshape %1 : tensor<4xi32>
//> + %9 = stablehlo.constant dense<0> : tensor<i32>
//> + %10 = stablehlo.compare %7, %9 {comparison_direction = GE} : tensor<4xi1>
//> + %11 = stablehlo.constant dense<3> : tensor<i32>
//> + %12 = stablehlo.compare %7, %11 {comparison_direction = LE} : tensor<4xi1>
//> + %13 = stablehlo.and %10, %12 : tensor<4xi1>
//> + %19 = stablehlo.constant dense<0> : tensor<i32>
//> + %20 = stablehlo.add %19, %7 : tensor<4xi32>
//> + %30 = stablehlo.constant dense<[0, 1]> : tensor<2xi32>
//> + %31 = stablehlo.reshape %20 : tensor<4x1xi32>
//> + %32 = stablehlo.add %31, %30 : tensor<4x2xi32>
//> + %33 = stablehlo.reshape %13 : tensor<4x1xi1>
//> + %34 = stablehlo.broadcast_in_dim %33 {broadcast_dimensions = [0, 1]} : tensor<4x2xi1>
//> + %35 = stablehlo.reshape %34 : tensor<8xi1>
//> + %36 = stablehlo.reshape %32 : tensor<8xi32>
//> and 28 more lines
