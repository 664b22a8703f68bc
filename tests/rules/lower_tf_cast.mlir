// rule: lower_tf_cast

func.func @to_an_unranked_type(%x: tensor<2x3xf32>) -> tensor<*xi64> {
  %y = tf.Cast %x : tensor<*xi64>
  return %y : tensor<*xi64>
}
//> - %1 = tf.Cast %0 : tensor<*xi64>
//> + %1 = stablehlo.convert %0 : tensor<2x3xi64>

func.func @truncating(%x: tensor<2x3xf32>) -> tensor<*xbf16> {
  %y = tf.Cast %x {Truncate = true} : tensor<*xbf16>
  return %y : tensor<*xbf16>
}
//> refused: it truncates where LiteRT rounds
//> not converted: cannot convert `tf.Cast`: it truncates where LiteRT rounds
