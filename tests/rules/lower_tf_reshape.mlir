// rule: lower_tf_reshape

func.func @open_size(%x: tensor<{n}x2x3xf32>) -> tensor<*xf32> {
  %s = stablehlo.constant dense<[-1, 6]> : tensor<2xi32>
  %y = tf.Reshape %x, %s : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<[-1, 6]> : tensor<2xi32>
//> - %2 = tf.Reshape %0, %1 : tensor<*xf32>
//> + %2 = stablehlo.reshape %0 : tensor<{n}x6xf32>

func.func @old_name_for_the_axis(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.ExpandDims %x {dim = -1} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.ExpandDims %0 {dim = -1} : tensor<*xf32>
//> + %1 = stablehlo.reshape %0 : tensor<2x3x1xf32>

func.func @shape_from_the_data(%x: tensor<2x3xf32>, %s: tensor<2xi32>) -> tensor<*xf32> {
  %y = tf.Reshape %x, %s : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> refused: its `shape` depends on the data, not only on shapes
//> not converted: cannot convert `tf.Reshape`: its `shape` depends on the data, not only on shapes
