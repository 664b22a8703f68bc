// rule: lower_tf_diagonal

func.func @above_the_diagonal(%x: tensor<3x3xf32>, %fill: tensor<f32>) -> tensor<*xf32> {
  %k = stablehlo.constant dense<1> : tensor<i32>
  %y = tf.MatrixDiagPartV3 %x, %k, %fill : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = stablehlo.constant dense<1> : tensor<i32>
//> - %3 = tf.MatrixDiagPartV3 %0, %2, %1 : tensor<*xf32>
//> + %14 = stablehlo.constant dense<[1, 5]> : tensor<2xi32>
//> + %15 = stablehlo.reshape %0 : tensor<9xf32>
//> + %3 = stablehlo.gather %15, %14 {collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1, slice_sizes = [1]} : tensor<2xf32>
