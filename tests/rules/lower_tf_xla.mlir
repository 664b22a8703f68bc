// rule: lower_tf_xla

func.func @convolution(%x: tensor<1x4x4x2xf32>, %w: tensor<3x3x2x5xf32>) -> tensor<*xf32> {
  %strides = stablehlo.constant dense<2> : tensor<2xi32>
  %pad = stablehlo.constant dense<1> : tensor<2x2xi32>
  %one = stablehlo.constant dense<1> : tensor<2xi32>
  %groups = stablehlo.constant dense<1> : tensor<i32>
  %y = tf.XlaConvV2 %x, %w, %strides, %pad, %one, %one, %groups {dimension_numbers = "\18\02 \032\02\00\01@\03P\03Z\02\01\02b\02\01\02"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = stablehlo.constant dense<2> : tensor<2xi32>
//> - %3 = stablehlo.constant dense<1> : tensor<2x2xi32>
//> - %4 = stablehlo.constant dense<1> : tensor<2xi32>
//> - %5 = stablehlo.constant dense<1> : tensor<i32>
//> - %6 = tf.XlaConvV2 %0, %1, %2, %3, %4, %4, %5 {dimension_numbers = "\18\02 \032\02\00\01@\03P\03Z\02\01\02b\02\01\02"} : tensor<*xf32>
//> + %6 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window_strides = [2, 2], padding = [[1, 1], [1, 1]]} : tensor<1x2x2x5xf32>

func.func @strides_from_the_data(%x: tensor<1x4x4x2xf32>, %w: tensor<3x3x2x5xf32>, %strides: tensor<2xi32>) -> tensor<*xf32> {
  %pad = stablehlo.constant dense<1> : tensor<2x2xi32>
  %one = stablehlo.constant dense<1> : tensor<2xi32>
  %groups = stablehlo.constant dense<1> : tensor<i32>
  %y = tf.XlaConvV2 %x, %w, %strides, %pad, %one, %one, %groups {dimension_numbers = "\18\02 \032\02\00\01@\03P\03Z\02\01\02b\02\01\02"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> refused: its `window_strides` depends on the data, not only on shapes
//> not converted: cannot convert `tf.XlaConvV2`: its `window_strides` depends on the data, not only on shapes
