// rule: lower_tf_control_flow
// before: type_tf_regions

func.func @branch(%x: tensor<2x3xf32>, %z: tensor<2x3xf32>, %p: tensor<i1>) -> tensor<*xf32> {
  %y = "tf.IfRegion"(%p) ({
    tf.Yield %x
  }, {
    tf.Yield %z
  }) : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %5 = tf.IfRegion %2 {typed} ({
//> -   return %0 : tensor<2x3xf32>
//> - }, {
//> -   return %1 : tensor<2x3xf32>
//> - }) : tensor<*xf32>
//> + %5 = stablehlo.if %2 ({
//> +   return %0 : tensor<2x3xf32>
//> + }, {
//> +   return %1 : tensor<2x3xf32>
//> + }) : tensor<2x3xf32>

func.func @differing_branches(%x: tensor<2x3xf32>, %z: tensor<4xf32>, %p: tensor<i1>) -> tensor<*xf32> {
  %y = "tf.IfRegion"(%p) ({
    tf.Yield %x
  }, {
    tf.Yield %z
  }) : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> refused: its branches give different shapes
//> not converted: cannot convert `tf.IfRegion`: its branches give different shapes
