// rule: lower_tf_pad

func.func @reflect(%x: tensor<4xf32>) -> tensor<*xf32> {
  %p = stablehlo.constant dense<[[2, 1]]> : tensor<1x2xi32>
  %y = tf.MirrorPad %x, %p {mode = "REFLECT"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<[[2, 1]]> : tensor<1x2xi32>
//> - %2 = tf.MirrorPad %0, %1 {mode = "REFLECT"} : tensor<*xf32>
//> + %3 = stablehlo.slice %0 {start_indices = [1], limit_indices = [3], strides = [1]} : tensor<2xf32>
//> + %4 = stablehlo.reverse %3 {dimensions = [0]} : tensor<2xf32>
//> + %5 = stablehlo.slice %0 {start_indices = [2], limit_indices = [3], strides = [1]} : tensor<1xf32>
//> + %6 = stablehlo.reverse %5 {dimensions = [0]} : tensor<1xf32>
//> + %2 = stablehlo.concatenate %4, %0, %6 {dimension = 0} : tensor<7xf32>
