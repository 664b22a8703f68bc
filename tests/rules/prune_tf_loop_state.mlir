// rule: prune_tf_loop_state

func.func @counter_and_limit(%start: tensor<i32>, %limit: tensor<i32>) -> tensor<*xi32> {
  %y:3 = "tf.WhileRegion"(%start, %limit, %start) ({
  ^bb0(%i: tensor<*xi32>, %n: tensor<*xi32>, %unread: tensor<*xi32>):
    %go = tf.Less %i, %n : tensor<*xi1>
    tf.Yield %go
  }, {
  ^bb0(%i: tensor<*xi32>, %n: tensor<*xi32>, %unread: tensor<*xi32>):
    %j = tf.Square %i : tensor<*xi32>
    %u = tf.Neg %unread : tensor<*xi32>
    tf.Yield %j, %n, %u
  }) : tensor<*xi32>
  return %y#0 : tensor<*xi32>
}
//> - %11, %12, %13 = tf.WhileRegion %0, %1, %0 ({
//> - ^bb0(%2: tensor<*xi32>, %3: tensor<*xi32>, %4: tensor<*xi32>):
//> -   %5 = tf.Less %2, %3 : tensor<*xi1>
//> -   return %5 : tensor<*xi1>
//> - }, {
//> - ^bb0(%6: tensor<*xi32>, %7: tensor<*xi32>, %8: tensor<*xi32>):
//> -   %9 = tf.Square %6 : tensor<*xi32>
//> -   %10 = tf.Neg %8 : tensor<*xi32>
//> -   return %9, %7, %10 : tensor<*xi32>, tensor<*xi32>, tensor<*xi32>
//> - }) : tensor<*xi32>, tensor<*xi32>, tensor<*xi32>
//> + %11 = tf.WhileRegion %0 ({
//> + ^bb0(%14: tensor<*xi32>):
//> +   %16 = tf.Less %14, %1 : tensor<*xi1>
//> +   return %16 : tensor<*xi1>
//> + }, {
//> + ^bb0(%17: tensor<*xi32>):
//> and 5 more lines
