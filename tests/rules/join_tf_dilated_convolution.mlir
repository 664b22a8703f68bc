// rule: join_tf_dilated_convolution

func.func @same(%x: tensor<1x4x4x2xf32>) -> tensor<*xf32> {
  %block = stablehlo.constant dense<2> : tensor<2xi32>
  %pad = stablehlo.constant dense<2> : tensor<2x2xi32>
  %crop = stablehlo.constant dense<0> : tensor<2x2xi32>
  %w = stablehlo.constant dense<0.5> : tensor<3x3x2x1xf32>
  %b = tf.SpaceToBatchND %x, %block, %pad : tensor<*xf32>
  %c = tf.Conv2D %b, %w {padding = "VALID", strides = [1, 1, 1, 1]} : tensor<*xf32>
  %y = tf.BatchToSpaceND %c, %block, %crop : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<2> : tensor<2xi32>
//> - %5 = tf.SpaceToBatchND %0, %1, %2 : tensor<*xf32>
//> - %6 = tf.Conv2D %5, %4 {padding = "VALID", strides = [1, 1, 1, 1]} : tensor<*xf32>
//> - %7 = tf.BatchToSpaceND %6, %1, %3 : tensor<*xf32>
//> + %7 = tf.Conv2D %0, %4, %2, %3 {padding = "VALID", strides = [1, 1, 1, 1], dilations = [1, 2, 2, 1], block_axes = [0, 1]} : tensor<*xf32>

func.func @padded_blocks(%x: tensor<1x4x4x2xf32>) -> tensor<*xf32> {
  %block = stablehlo.constant dense<2> : tensor<2xi32>
  %pad = stablehlo.constant dense<2> : tensor<2x2xi32>
  %crop = stablehlo.constant dense<0> : tensor<2x2xi32>
  %w = stablehlo.constant dense<0.5> : tensor<3x3x2x1xf32>
  %b = tf.SpaceToBatchND %x, %block, %pad : tensor<*xf32>
  %c = tf.Conv2D %b, %w {padding = "SAME", strides = [1, 1, 1, 1]} : tensor<*xf32>
  %y = tf.BatchToSpaceND %c, %block, %crop : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> refused: the convolution before it pads, strides, dilates or has its channels first
