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

func.func @cases(%i: tensor<i32>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.CaseRegion"(%i) ({
    "tf.Yield"(%x) : (tensor<2xf32>) -> ()
  }, {
    %z = stablehlo.negate %x : tensor<2xf32>
    "tf.Yield"(%z) : (tensor<2xf32>) -> ()
  }) : (tensor<i32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %5 = tf.CaseRegion %0 {typed} ({
//> -   return %1 : tensor<2xf32>
//> - }, {
//> -   %8 = stablehlo.negate %1 : tensor<2xf32>
//> -   return %8 : tensor<2xf32>
//> - }) : tensor<2xf32>
//> + %5 = stablehlo.case %0 ({
//> +   return %1 : tensor<2xf32>
//> + }, {
//> +   %12 = stablehlo.negate %1 : tensor<2xf32>
//> +   return %12 : tensor<2xf32>
//> + }) : tensor<2xf32>
