// rule: lower_tf_blocks

func.func @depth_to_space(%x: tensor<1x2x2x4xf32>) -> tensor<*xf32> {
  %y = tf.DepthToSpace %x {block_size = 2} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.DepthToSpace %0 {block_size = 2} : tensor<*xf32>
//> + %2 = stablehlo.reshape %0 : tensor<1x2x2x2x2x1xf32>
//> + %3 = stablehlo.transpose %2 {permutation = [0, 1, 3, 2, 4, 5]} : tensor<1x2x2x2x2x1xf32>
//> + %1 = stablehlo.reshape %3 : tensor<1x4x4x1xf32>
