// rule: scatter_by_sum

func.func @repeats_and_strays(%x: tensor<2x4xf32>, %u: tensor<2x5xf32>) -> tensor<2x4xf32> {
  %i = stablehlo.constant dense<[[1], [3], [1], [7], [-1]]> : tensor<5x1xi32>
  %y = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.add %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<2x4xf32>, tensor<5x1xi32>, tensor<2x5xf32>) -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}
//> - %2 = stablehlo.constant dense<[[1], [3], [1], [7], [-1]]> : tensor<5x1xi32>
//> - %6 = stablehlo.scatter %0, %2, %1 applies stablehlo.add {update_window_dims = [0], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 1} : tensor<2x4xf32>
//> + %50 = stablehlo.transpose %0 {permutation = [1, 0]} : tensor<4x2xf32>
//> + %51 = stablehlo.transpose %1 {permutation = [1, 0]} : tensor<5x2xf32>
//> + %53 = stablehlo.constant dense<[[1], [3], [1], [0], [0]]> : tensor<5x1xi32>
//> + %55 = stablehlo.constant dense<[[true], [true], [true], [false], [false]]> : tensor<5x1xi1>
//> + %56 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %57 = stablehlo.select %55, %51, %56 : tensor<5x2xf32>
//> + %58 = stablehlo.constant dense<[4, 2]> : tensor<2xi32>
//> + %59 = tfl.scatter_nd %53, %57, %58 : tensor<4x2xf32>
//> + %60 = stablehlo.add %50, %59 : tensor<4x2xf32>
//> + %6 = stablehlo.transpose %60 {permutation = [1, 0]} : tensor<2x4xf32>
