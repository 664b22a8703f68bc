// rule: lower_tf_list

func.func @shape_from_the_first_write(%x: tensor<2x3xf32>, %i: tensor<i32>) -> tensor<*xf32> {
  %n = stablehlo.constant dense<4> : tensor<i32>
  %any = stablehlo.constant dense<-1> : tensor<i32>
  %l = tf.TensorListReserve %any, %n : tensor<!tf_type.variant>
  %m = tf.TensorListSetItem %l, %i, %x : tensor<!tf_type.variant>
  %y = tf.TensorListStack %m, %any : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = stablehlo.constant dense<4> : tensor<i32>
//> - %4 = tf.TensorListReserve %3, %2 : tensor<!tf_type.variant>
//> + %8 = stablehlo.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
//> + %4 = stablehlo.tuple %8 : tuple<tensor<4xi32>>
//> - %5 = tf.TensorListSetItem %4, %1, %0 : tensor<!tf_type.variant>
//> + %10 = stablehlo.custom_call @tf.shaped_list(%4) : tensor<4x2x3xf32>
//> + %11 = stablehlo.reshape %0 : tensor<1x2x3xf32>
//> + %12 = stablehlo.constant dense<0> : tensor<i32>
//> + %13 = stablehlo.constant dense<0> : tensor<i32>
//> + %5 = stablehlo.dynamic_update_slice %10, %11, %1, %12, %13 : tensor<4x2x3xf32>
//> - %3 = stablehlo.constant dense<-1> : tensor<i32>
//> - %6 = tf.TensorListStack %5, %3 : tensor<*xf32>
//>   %6 becomes %5

func.func @growing(%x: tensor<2x3xf32>, %i: tensor<i32>) -> tensor<*xf32> {
  %n = stablehlo.constant dense<4> : tensor<i32>
  %any = stablehlo.constant dense<-1> : tensor<i32>
  %l = tf.TensorListReserve %any, %n : tensor<!tf_type.variant>
  %m = tf.TensorListSetItem %l, %i, %x {resize_if_index_out_of_bounds = true} : tensor<!tf_type.variant>
  %y = tf.TensorListStack %m, %any : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = stablehlo.constant dense<4> : tensor<i32>
//> - %4 = tf.TensorListReserve %3, %2 : tensor<!tf_type.variant>
//> + %8 = stablehlo.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
//> + %4 = stablehlo.tuple %8 : tuple<tensor<4xi32>>
//> refused: its list grows while the model runs
//> not converted: cannot convert `tf.TensorListSetItem`: its list grows while the model runs
