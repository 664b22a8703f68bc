// rule: lower_tf_scatter

func.func @segment_sum(%x: tensor<2x3xf32>, %i: tensor<2xi32>) -> tensor<*xf32> {
  %n = stablehlo.constant dense<4> : tensor<i32>
  %y = tf.UnsortedSegmentSum %x, %i, %n : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = stablehlo.constant dense<4> : tensor<i32>
//> - %3 = tf.UnsortedSegmentSum %0, %1, %2 : tensor<*xf32>
//> + %6 = stablehlo.constant dense<0.0> : tensor<4x3xf32>
//> + %7 = stablehlo.reshape %1 : tensor<2x1xi32>
//> + %3 = stablehlo.scatter %6, %7, %0 applies stablehlo.add {update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1} : tensor<4x3xf32>
