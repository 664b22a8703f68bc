// rule: lower_tf_slice

func.func @last_row_backwards(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %b = stablehlo.constant dense<[-1, 0]> : tensor<2xi32>
  %e = stablehlo.constant dense<0> : tensor<2xi32>
  %s = stablehlo.constant dense<[1, -1]> : tensor<2xi32>
  %y = tf.StridedSlice %x, %b, %e, %s {begin_mask = 2, end_mask = 2, shrink_axis_mask = 1} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<[-1, 0]> : tensor<2xi32>
//> - %2 = stablehlo.constant dense<0> : tensor<2xi32>
//> - %3 = stablehlo.constant dense<[1, -1]> : tensor<2xi32>
//> - %4 = tf.StridedSlice %0, %1, %2, %3 {begin_mask = 2, end_mask = 2, shrink_axis_mask = 1} : tensor<*xf32>
//> + %21 = stablehlo.slice %0 {start_indices = [1, 0], limit_indices = [2, 3], strides = [1, 1]} : tensor<1x3xf32>
//> + %24 = stablehlo.reverse %21 {dimensions = [1]} : tensor<1x3xf32>
//> + %4 = stablehlo.reshape %24 : tensor<3xf32>
