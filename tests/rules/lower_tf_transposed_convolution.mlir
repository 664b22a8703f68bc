// rule: lower_tf_transposed_convolution

func.func @doubling(%x: tensor<1x4x4x2xf32>) -> tensor<*xf32> {
  %s = stablehlo.constant dense<[1, 8, 8, 3]> : tensor<4xi32>
  %w = stablehlo.constant dense<0.5> : tensor<3x3x3x2xf32>
  %y = tf.Conv2DBackpropInput %s, %w, %x {padding = "SAME", strides = [1, 2, 2, 1]} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<[1, 8, 8, 3]> : tensor<4xi32>
//> - %2 = stablehlo.constant dense<0.5> : tensor<3x3x3x2xf32>
//> - %3 = tf.Conv2DBackpropInput %1, %2, %0 {padding = "SAME", strides = [1, 2, 2, 1]} : tensor<*xf32>
//> + %23 = stablehlo.constant dense<0.5> : tensor<3x3x2x3xf32>
//> + %3 = stablehlo.convolution %0, %23 {dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], padding = [[2, 1], [2, 1]], lhs_dilation = [2, 2]} : tensor<1x8x8x3xf32>
