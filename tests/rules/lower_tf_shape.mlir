// rule: lower_tf_shape

func.func @open_batch(%x: tensor<{n}x3xf32>) -> tensor<2xi64> {
  %y = tf.Shape %x : tensor<2xi64>
  return %y : tensor<2xi64>
}
//> - %1 = tf.Shape %0 : tensor<2xi64>
//> + %1 = layer.sizes {sizes = [#dim<n>, 3]} : tensor<2xi64>
