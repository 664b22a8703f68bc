// rule: scatter_distinct_rows

func.func @last_write_wins(%x: tensor<3x2xf32>, %i: tensor<6x1xi32>, %u: tensor<6x2xf32>) -> tensor<3x2xf32> {
  %y = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    stablehlo.return %r : tensor<f32>
  }) : (tensor<3x2xf32>, tensor<6x1xi32>, tensor<6x2xf32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}
//> - %5 = stablehlo.scatter %0, %1, %2 {update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1} ({
//> - ^bb0(%3: tensor<f32>, %4: tensor<f32>):
//> -   return %4 : tensor<f32>
//> - }) : tensor<3x2xf32>
//> + %6 = stablehlo.reshape %1 : tensor<6xi32>
//> + %9 = stablehlo.constant dense<0> : tensor<i32>
//> + %10 = stablehlo.compare %6, %9 {comparison_direction = GE} : tensor<6xi1>
//> + %11 = stablehlo.constant dense<2> : tensor<i32>
//> + %12 = stablehlo.compare %6, %11 {comparison_direction = LE} : tensor<6xi1>
//> + %13 = stablehlo.and %10, %12 : tensor<6xi1>
//> + %19 = stablehlo.constant dense<0> : tensor<i32>
//> + %20 = stablehlo.add %19, %6 : tensor<6xi32>
//> + %30 = stablehlo.constant dense<0> : tensor<1xi32>
//> + %31 = stablehlo.reshape %20 : tensor<6x1xi32>
//> + %32 = stablehlo.add %31, %30 : tensor<6x1xi32>
//> + %33 = stablehlo.reshape %13 : tensor<6x1xi1>
//> and 29 more lines

func.func @maximum_of_repeats(%x: tensor<3xf32>, %i: tensor<6x1xi32>, %u: tensor<6xf32>) -> tensor<3xf32> {
  %y = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.maximum %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<3xf32>, tensor<6x1xi32>, tensor<6xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> refused: a row may be written twice
