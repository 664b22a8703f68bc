// rule: lower_tf_convolution

func.func @same(%x: tensor<1x4x4x2xf32>, %w: tensor<3x3x2x5xf32>) -> tensor<*xf32> {
  %y = tf.Conv2D %x, %w {padding = "SAME", strides = [1, 2, 2, 1]} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = tf.Conv2D %0, %1 {padding = "SAME", strides = [1, 2, 2, 1]} : tensor<*xf32>
//> + %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window_strides = [2, 2], padding = [[0, 1], [0, 1]]} : tensor<1x2x2x5xf32>

func.func @explicit_with_channels_first(%x: tensor<1x2x4x4xf32>, %w: tensor<3x3x2x5xf32>) -> tensor<*xf32> {
  %y = tf.Conv2D %x, %w {data_format = "NCHW", padding = "EXPLICIT", explicit_paddings = [0, 0, 0, 0, 1, 2, 0, 1], strides = [1, 1, 2, 1]} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = tf.Conv2D %0, %1 {data_format = "NCHW", padding = "EXPLICIT", explicit_paddings = [0, 0, 0, 0, 1, 2, 0, 1], strides = [1, 1, 2, 1]} : tensor<*xf32>
//> + %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, f, 0, 1]x[0, 1, i, o]->[b, f, 0, 1], window_strides = [2, 1], padding = [[1, 2], [0, 1]]} : tensor<1x5x3x3xf32>

func.func @depthwise(%x: tensor<1x4x4x2xf32>, %w: tensor<3x3x2x3xf32>) -> tensor<*xf32> {
  %y = tf.DepthwiseConv2dNative %x, %w {padding = "VALID", strides = [1, 1, 1, 1]} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = tf.DepthwiseConv2dNative %0, %1 {padding = "VALID", strides = [1, 1, 1, 1]} : tensor<*xf32>
//> + %3 = stablehlo.reshape %1 : tensor<3x3x1x6xf32>
//> + %2 = stablehlo.convolution %0, %3 {dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], feature_group_count = 2} : tensor<1x2x2x6xf32>

func.func @striding_the_batch(%x: tensor<1x4x4x2xf32>, %w: tensor<3x3x2x5xf32>) -> tensor<*xf32> {
  %y = tf.Conv2D %x, %w {padding = "VALID", strides = [2, 1, 1, 1]} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> refused: it strides, dilates or pads the batch or the channels
//> not converted: cannot convert `tf.Conv2D`: it strides, dilates or pads the batch or the channels
