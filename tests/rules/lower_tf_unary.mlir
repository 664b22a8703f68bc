// rule: lower_tf_unary

func.func @sigmoid(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.Sigmoid %x : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.Sigmoid %0 : tensor<*xf32>
//> + %1 = stablehlo.logistic %0 : tensor<2x3xf32>
