// rule: lower_tf_arithmetic

func.func @bias_with_channels_first(%x: tensor<1x2x3x3xf32>, %b: tensor<2xf32>) -> tensor<*xf32> {
  %y = tf.BiasAdd %x, %b {data_format = "NCHW"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = tf.BiasAdd %0, %1 {data_format = "NCHW"} : tensor<*xf32>
//> + %3 = stablehlo.reshape %1 : tensor<1x2x1x1xf32>
//> + %2 = stablehlo.add %0, %3 : tensor<1x2x3x3xf32>

func.func @half_a_size(%x: tensor<{n}xf32>) -> tensor<i32> {
  %s = layer.sizes {sizes = [#dim<n>]} : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %y = tf.FloorDiv %s, %two : tensor<i32>
  return %y : tensor<i32>
}
//> - %1 = layer.sizes {sizes = [#dim<n>]} : tensor<i32>
//> - %2 = stablehlo.constant dense<2> : tensor<i32>
//> - %3 = tf.FloorDiv %1, %2 : tensor<i32>
//> + %3 = layer.sizes {sizes = [#dim<floordiv(n,2)>]} : tensor<i32>
