// rule: lower_tf_selection

func.func @where(%x: tensor<4xi1>) -> tensor<*xi64> {
  %y = tf.Where %x : tensor<*xi64>
  return %y : tensor<*xi64>
}
//> - %1 = tf.Where %0 : tensor<*xi64>
//> + %2 = stablehlo.convert %0 : tensor<4xi32>
//> + %3 = stablehlo.constant dense<0> : tensor<i32>
//> + %4 = tfl.cumsum %2, %3 {exclusive = true} : tensor<4xi32>
//> + %5 = stablehlo.not %0 : tensor<4xi1>
//> + %6 = stablehlo.constant dense<-1> : tensor<i32>
//> + %7 = stablehlo.select %5, %6, %4 : tensor<4xi32>
//> + %8 = stablehlo.reshape %7 : tensor<4x1xi32>
//> + %11 = stablehlo.constant dense<0> : tensor<4xi32>
//> + %13 = stablehlo.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
//> + %17 = stablehlo.scatter %11, %8, %13 applies stablehlo.add {inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1} : tensor<4xi32>
//> + %21 = stablehlo.constant dense<0> : tensor<i32>
//> + %22 = stablehlo.reduce %2, %21 applies stablehlo.add {dimensions = [0]} : tensor<i32>
//> + %23 = stablehlo.constant dense<1> : tensor<i32>
//> + %24 = stablehlo.divide %17, %23 : tensor<4xi32>
//> + %25 = stablehlo.constant dense<4> : tensor<i32>
//> and 8 more lines
