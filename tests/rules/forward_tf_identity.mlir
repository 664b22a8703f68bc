// rule: forward_tf_identity

func.func @each_result_is_its_operand(%x: tensor<2x3xf32>, %z: tensor<4xi32>) -> (tensor<*xf32>, tensor<4xi32>) {
  %y:2 = "tf.IdentityN"(%x, %z) : (tensor<2x3xf32>, tensor<4xi32>) -> (tensor<*xf32>, tensor<4xi32>)
  return %y#0, %y#1 : tensor<*xf32>, tensor<4xi32>
}
//> - %2, %3 = tf.IdentityN %0, %1 : tensor<*xf32>, tensor<4xi32>
//>   %2 becomes %0
//>   %3 becomes %1
