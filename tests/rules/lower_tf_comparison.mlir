// rule: lower_tf_comparison

func.func @shapes_that_cannot_broadcast(%x: tensor<2x3xf32>, %z: tensor<4xf32>) -> tensor<*xi1> {
  %y = tf.Equal %x, %z {incompatible_shape_error = false} : tensor<*xi1>
  return %y : tensor<*xi1>
}
//> - %2 = tf.Equal %0, %1 {incompatible_shape_error = false} : tensor<*xi1>
//> + %2 = stablehlo.constant dense<false> : tensor<i1>
