// rule: forward_tf_identity

func.func @each_result_is_its_operand(%x: tensor<2x3xf32>, %z: tensor<4xi32>) -> (tensor<*xf32>, tensor<4xi32>) {
  %y:2 = "tf.IdentityN"(%x, %z) : (tensor<2x3xf32>, tensor<4xi32>) -> (tensor<*xf32>, tensor<4xi32>)
  return %y#0, %y#1 : tensor<*xf32>, tensor<4xi32>
}
//> - %2, %3 = tf.IdentityN %0, %1 : tensor<*xf32>, tensor<4xi32>
//>   %2 becomes %0
//>   %3 becomes %1

func.func @other_names(%x: tensor<2xf32>) -> tensor<*xf32> {
  %a = tf.RefIdentity %x : tensor<*xf32>
  %y = tf.DebugIdentityV2 %a : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.RefIdentity %0 : tensor<*xf32>
//>   %1 becomes %0
//> - %2 = tf.DebugIdentityV2 %0 : tensor<*xf32>
//>   %2 becomes %0
