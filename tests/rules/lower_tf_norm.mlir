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

func.func @oldest_form(%x: tensor<1x1x1x2xf32>) -> tensor<*xf32> {
  %mean = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %variance = stablehlo.constant dense<[4.0, 16.0]> : tensor<2xf32>
  %beta = stablehlo.constant dense<[0.5, 0.25]> : tensor<2xf32>
  %gamma = stablehlo.constant dense<[3.0, 5.0]> : tensor<2xf32>
  %y = tf.BatchNormWithGlobalNormalization %x, %mean, %variance, %beta, %gamma {variance_epsilon = 0.0, scale_after_normalization = true} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %5 = tf.BatchNormWithGlobalNormalization %0, %1, %2, %3, %4 {variance_epsilon = 0.0, scale_after_normalization = true} : tensor<*xf32>
//> + %5 = stablehlo.batch_norm_inference %0, %4, %3, %1, %2 {epsilon = 0.0, feature_index = 3} : tensor<1x1x1x2xf32>
