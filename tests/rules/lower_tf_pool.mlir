// rule: lower_tf_pool

func.func @average_without_the_padding(%x: tensor<1x4x4x2xf32>) -> tensor<*xf32> {
  %y = tf.AvgPool %x {ksize = [1, 3, 3, 1], strides = [1, 2, 2, 1], padding = "SAME"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.AvgPool %0 {ksize = [1, 3, 3, 1], strides = [1, 2, 2, 1], padding = "SAME"} : tensor<*xf32>
//> + %6 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %7 = stablehlo.reduce_window %0, %6 applies stablehlo.add {window_dimensions = [1, 3, 3, 1], window_strides = [1, 2, 2, 1], padding = [[0, 0], [0, 1], [0, 1], [0, 0]]} : tensor<1x2x2x2xf32>
//> + %101 = stablehlo.constant dense<[[[[9.0], [6.0]], [[6.0], [4.0]]]]> : tensor<1x2x2x1xf32>
//> + %1 = stablehlo.divide %7, %101 : tensor<1x2x2x2xf32>
