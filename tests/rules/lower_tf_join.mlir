// rule: lower_tf_join
// before: lower_tf_shape, lower_tf_slice

func.func @shape_round_trip(%x: tensor<{n}x3xf32>) -> tensor<2xi32> {
  %s = tf.Shape %x : tensor<2xi32>
  %zero = stablehlo.constant dense<0> : tensor<1xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %n = tf.StridedSlice %s, %zero, %one, %one {shrink_axis_mask = 1} : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %y = tf.Pack %n, %three : tensor<2xi32>
  return %y : tensor<2xi32>
}
//> - %4 = layer.sizes {sizes = [#dim<n>]} : tensor<i32>
//> - %5 = stablehlo.constant dense<3> : tensor<i32>
//> - %6 = tf.Pack %4, %5 : tensor<2xi32>
//> + %6 = layer.sizes {sizes = [#dim<n>, 3]} : tensor<2xi32>
