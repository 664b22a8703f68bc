// rule: lower_tf_norm

func.func @inference(%x: tensor<1x4x4x2xf32>, %c: tensor<2xf32>) -> tensor<*xf32> {
  %v = stablehlo.constant dense<2.0> : tensor<2xf32>
  %y:6 = tf.FusedBatchNormV3 %x, %c, %c, %c, %v {is_training = false} : tensor<*xf32>
  return %y#0 : tensor<*xf32>
}
//> - %3, %4, %5, %6, %7, %8 = tf.FusedBatchNormV3 %0, %1, %1, %1, %2 {is_training = false} : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
//> + %3 = stablehlo.batch_norm_inference %0, %1, %1, %1, %2 {epsilon = 0.0001, feature_index = 3} : tensor<1x4x4x2xf32>
//>   %4 becomes %1
//>   %5 becomes %2
