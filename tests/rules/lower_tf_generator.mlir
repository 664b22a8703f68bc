// rule: lower_tf_generator

func.func @one_hot_along_the_first_axis(%x: tensor<2xi32>, %on: tensor<f32>, %off: tensor<f32>) -> tensor<*xf32> {
  %depth = stablehlo.constant dense<3> : tensor<i32>
  %y = tf.OneHot %x, %depth, %on, %off {axis = 0} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %3 = stablehlo.constant dense<3> : tensor<i32>
//> - %4 = tf.OneHot %0, %3, %1, %2 {axis = 0} : tensor<*xf32>
//> + %5 = stablehlo.reshape %0 : tensor<1x2xi32>
//> + %9 = stablehlo.constant dense<[[0], [1], [2]]> : tensor<3x1xi32>
//> + %10 = stablehlo.compare %5, %9 {comparison_direction = EQ} : tensor<3x2xi1>
//> + %4 = stablehlo.select %10, %1, %2 : tensor<3x2xf32>
