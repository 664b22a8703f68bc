// rule: settle_tf_list
// before: lower_tf_list

func.func @unwritten(%x: tensor<2x3xf32>, %i: tensor<i32>) -> tensor<*xf32> {
  %n = stablehlo.constant dense<4> : tensor<i32>
  %any = stablehlo.constant dense<-1> : tensor<i32>
  %l = tf.TensorListReserve %any, %n : tensor<!tf_type.variant>
  %m = tf.TensorListSetItem %l, %i, %x : tensor<!tf_type.variant>
  %y = tf.TensorListStack %m, %any : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %8 = stablehlo.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
//> - %4 = stablehlo.tuple %8 : tuple<tensor<4xi32>>
//> - %10 = stablehlo.custom_call @tf.shaped_list(%4) : tensor<4x2x3xf32>
//> + %10 = stablehlo.constant dense<0.0> : tensor<4x2x3xf32>
