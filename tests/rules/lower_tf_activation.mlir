// rule: lower_tf_activation

func.func @default_slope(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.LeakyRelu %x : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.LeakyRelu %0 : tensor<*xf32>
//> + %2 = stablehlo.constant dense<0.2> : tensor<f32>
//> + %3 = stablehlo.multiply %0, %2 : tensor<2x3xf32>
//> + %4 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %5 = stablehlo.compare %0, %4 {comparison_direction = LT} : tensor<2x3xi1>
//> + %1 = stablehlo.select %5, %3, %0 : tensor<2x3xf32>
