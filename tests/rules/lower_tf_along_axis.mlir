// rule: lower_tf_along_axis

func.func @running_sum(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.Cumsum %x {dimension = 1, reverse = true} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.Cumsum %0 {dimension = 1, reverse = true} : tensor<*xf32>
//> + %2 = stablehlo.constant dense<1> : tensor<i32>
//> + %1 = tfl.cumsum %0, %2 {reverse = true} : tensor<2x3xf32>
