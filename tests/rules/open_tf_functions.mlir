// rule: open_tf_functions

func.func @branch(%x: tensor<2x3xf32>, %p: tensor<i1>) -> tensor<*xf32> {
  %y = tf.If %p, %x {else_branch = @same, then_branch = @negate} : tensor<*xf32>
  return %y : tensor<*xf32>
}
func.func private @negate(%x: tensor<*xf32>) -> (tensor<*xf32>) {
  %y = tf.Neg %x : tensor<*xf32>
  return %y : tensor<*xf32>
}
func.func private @same(%x: tensor<*xf32>) -> (tensor<*xf32>) {
  return %x : tensor<*xf32>
}
//> - %2 = tf.If %1, %0 {else_branch = @same, then_branch = @negate} : tensor<*xf32>
//> + %2 = tf.If %1, %0 ({
//> + ^bb0(%6: tensor<*xf32>):
//> +   %7 = tf.Neg %6 : tensor<*xf32>
//> +   return %7 : tensor<*xf32>
//> + }, {
//> + ^bb0(%8: tensor<*xf32>):
//> +   return %8 : tensor<*xf32>
//> + }) : tensor<*xf32>
//> - %2 = tf.If %1, %0 ({
//> - ^bb0(%6: tensor<*xf32>):
//> -   %7 = tf.Neg %6 : tensor<*xf32>
//> -   return %7 : tensor<*xf32>
//> - }, {
//> - ^bb0(%8: tensor<*xf32>):
//> -   return %8 : tensor<*xf32>
//> and 7 more lines
