// rule: lower_tf_shape

func.func @open_batch(%x: tensor<{n}x3xf32>) -> tensor<2xi64> {
  %y = tf.Shape %x : tensor<2xi64>
  return %y : tensor<2xi64>
}
//> - %1 = tf.Shape %0 : tensor<2xi64>
//> + %1 = layer.sizes {sizes = [#dim<n>, 3]} : tensor<2xi64>

func.func @of_a_variable(%x: tensor<2x3xf32>) -> tensor<*xi32> {
  %y = tf.VariableShape %x : tensor<*xi32>
  return %y : tensor<*xi32>
}
//> - %1 = tf.VariableShape %0 : tensor<*xi32>
//> + %1 = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
