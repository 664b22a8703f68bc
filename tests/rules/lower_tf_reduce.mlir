// rule: lower_tf_reduce

func.func @mean(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %axis = stablehlo.constant dense<-1> : tensor<i32>
  %y = tf.Mean %x, %axis {keep_dims = true} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<-1> : tensor<i32>
//> - %2 = tf.Mean %0, %1 {keep_dims = true} : tensor<*xf32>
//> + %6 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %7 = stablehlo.reduce %0, %6 applies stablehlo.add {dimensions = [1]} : tensor<2xf32>
//> + %8 = stablehlo.reshape %7 : tensor<2x1xf32>
//> + %11 = stablehlo.constant dense<3.0> : tensor<f32>
//> + %2 = stablehlo.divide %8, %11 : tensor<2x1xf32>

func.func @old_name_for_the_axes(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.Sum %x {reduction_indices = [0]} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.Sum %0 {reduction_indices = [0]} : tensor<*xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %6 = stablehlo.reduce %0, %5 applies stablehlo.add {dimensions = [0]} : tensor<3xf32>
//> + %7 = stablehlo.reshape %6 : tensor<1x3xf32>
//> + %1 = stablehlo.reshape %7 : tensor<3xf32>

func.func @axis_from_the_data(%x: tensor<2x3xf32>, %axis: tensor<i32>) -> tensor<*xf32> {
  %y = tf.Sum %x, %axis : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> refused: its `axis` depends on the data, not only on shapes
//> not converted: cannot convert `tf.Sum`: its `axis` depends on the data, not only on shapes
