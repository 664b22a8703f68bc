// rule: type_tf_regions

func.func @loop(%start: tensor<i32>, %n: tensor<i32>) -> tensor<*xi32> {
  %y = "tf.WhileRegion"(%start) ({
  ^bb0(%i: tensor<*xi32>):
    %go = tf.Less %i, %n : tensor<*xi1>
    tf.Yield %go
  }, {
  ^bb0(%i: tensor<*xi32>):
    %j = tf.AddV2 %i, %n : tensor<*xi32>
    tf.Yield %j
  }) : tensor<*xi32>
  return %y : tensor<*xi32>
}
//> - %8 = tf.WhileRegion %0 ({
//> - ^bb0(%2: tensor<*xi32>):
//> -   %4 = tf.Less %2, %1 : tensor<*xi1>
//> -   return %4 : tensor<*xi1>
//> - }, {
//> - ^bb0(%5: tensor<*xi32>):
//> -   %7 = tf.AddV2 %5, %1 : tensor<*xi32>
//> -   return %7 : tensor<*xi32>
//> - }) : tensor<*xi32>
//> + %8 = tf.WhileRegion %0 {typed} ({
//> + ^bb0(%9: tensor<i32>):
//> +   %11 = tf.Less %9, %1 : tensor<*xi1>
//> +   return %11 : tensor<*xi1>
//> + }, {
//> + ^bb0(%12: tensor<i32>):
//> +   %14 = tf.AddV2 %12, %1 : tensor<*xi32>
//> and 2 more lines

func.func @constant_condition(%x: tensor<2x3xf32>, %z: tensor<4xf32>) -> tensor<*xf32> {
  %p = stablehlo.constant dense<0> : tensor<i32>
  %y = "tf.IfRegion"(%p) ({
    tf.Yield %x
  }, {
    tf.Yield %z
  }) : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = stablehlo.constant dense<0> : tensor<i32>
//> - %5 = tf.IfRegion %2 ({
//> -   return %0 : tensor<2x3xf32>
//> - }, {
//> -   return %1 : tensor<4xf32>
//> - }) : tensor<*xf32>
//>   %5 becomes %1
