// rule: inline_tf_call

func.func @unranked_callee(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.PartitionedCall %x {f = @negate} : tensor<*xf32>
  return %y : tensor<*xf32>
}
func.func private @negate(%x: tensor<*xf32>) -> (tensor<*xf32>) {
  %y = tf.Neg %x : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.PartitionedCall %0 {f = @negate} : tensor<*xf32>
//> + %1 = tf.Neg %0 : tensor<*xf32>

func.func @cluster(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = "tf_device.cluster"() ({
    %z = tf.Neg %x : tensor<2x3xf32>
    tf_device.return %z : tensor<2x3xf32>
  }) : () -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %3 = tf_device.cluster ({
//> -   %2 = tf.Neg %0 : tensor<2x3xf32>
//> -   return %2 : tensor<2x3xf32>
//> - }) : tensor<2x3xf32>
//> + %3 = tf.Neg %0 : tensor<2x3xf32>

func.func @launch(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = "tf_device.launch"() ({
    %z = tf.LegacyCall %x {f = @square} : tensor<2x3xf32>
    tf_device.return %z : tensor<2x3xf32>
  }) : () -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
func.func private @square(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>) {
  %y = tf.Square %x : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = tf.LegacyCall %0 {f = @square} : tensor<2x3xf32>
//> + %2 = tf.Square %0 : tensor<2x3xf32>
//> - %3 = tf_device.launch ({
//> -   %2 = tf.Square %0 : tensor<2x3xf32>
//> -   return %2 : tensor<2x3xf32>
//> - }) : tensor<2x3xf32>
//> + %3 = tf.Square %0 : tensor<2x3xf32>
