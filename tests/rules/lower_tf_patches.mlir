// rule: lower_tf_patches

func.func @side_by_side(%x: tensor<1x4x4x2xf32>) -> tensor<*xf32> {
  %y = tf.ExtractImagePatches %x {ksizes = [1, 2, 2, 1], strides = [1, 2, 2, 1], rates = [1, 1, 1, 1], padding = "VALID"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.ExtractImagePatches %0 {ksizes = [1, 2, 2, 1], strides = [1, 2, 2, 1], rates = [1, 1, 1, 1], padding = "VALID"} : tensor<*xf32>
//> + %3 = stablehlo.reshape %0 : tensor<1x4x2x2x2xf32>
//> + %4 = stablehlo.reshape %3 : tensor<1x2x2x2x2x2xf32>
//> + %5 = stablehlo.transpose %4 {permutation = [0, 1, 3, 2, 4, 5]} : tensor<1x2x2x2x2x2xf32>
//> + %6 = stablehlo.reshape %5 : tensor<1x2x2x4x2xf32>
//> + %1 = stablehlo.reshape %6 : tensor<1x2x2x8xf32>
