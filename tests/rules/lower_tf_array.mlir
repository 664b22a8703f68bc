// rule: lower_tf_array

func.func @write_and_read(%x: tensor<2x3xf32>, %i: tensor<i32>) -> tensor<*xf32> {
  %n = stablehlo.constant dense<4> : tensor<i32>
  %a:2 = tf.TensorArrayV3 %n : tensor<*xf32>
  %flow = tf.TensorArrayWriteV3 %a#0, %i, %x, %a#1 : tensor<f32>
  %y = tf.TensorArrayReadV3 %a#0, %i, %flow : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = stablehlo.constant dense<4> : tensor<i32>
//> - %3, %4 = tf.TensorArrayV3 %2 : tensor<*xf32>, tensor<*xf32>
//> + %3 = stablehlo.constant dense<0> : tensor<i32>
//> + %9 = stablehlo.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
//> + %4 = stablehlo.tuple %9 : tuple<tensor<4xi32>>
//> - %5 = tf.TensorArrayWriteV3 %3, %1, %0, %4 : tensor<f32>
//> + %11 = stablehlo.custom_call @tf.shaped_list(%4) : tensor<4x2x3xf32>
//> + %12 = stablehlo.reshape %0 : tensor<1x2x3xf32>
//> + %13 = stablehlo.constant dense<0> : tensor<i32>
//> + %14 = stablehlo.constant dense<0> : tensor<i32>
//> + %5 = stablehlo.dynamic_update_slice %11, %12, %1, %13, %14 : tensor<4x2x3xf32>
//> - %3 = stablehlo.constant dense<0> : tensor<i32>
//> - %6 = tf.TensorArrayReadV3 %3, %1, %5 : tensor<*xf32>
//> + %16 = stablehlo.constant dense<0> : tensor<i32>
//> + %17 = stablehlo.constant dense<0> : tensor<i32>
//> + %18 = stablehlo.dynamic_slice %5, %1, %16, %17 {slice_sizes = [1, 2, 3]} : tensor<1x2x3xf32>
//> and 1 more lines
