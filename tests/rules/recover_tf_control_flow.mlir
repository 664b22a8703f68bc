// rule: recover_tf_control_flow

func.func @loop(%x: tensor<f32>, %n: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %back, %token, %c0 = tf_executor.NextIteration.Source : tensor<f32>
    %first, %c1 = tf_executor.Enter %x frame "while" : tensor<f32>
    %limit, %c2 = tf_executor.Enter %n frame "while" constant : tensor<f32>
    %state, %which, %c3 = tf_executor.Merge %first, %back : tensor<f32>
    %less, %c4 = tf_executor.island wraps "tf.Less"(%state, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %go, %c5 = tf_executor.LoopCond %less : tensor<i1>
    %done, %more, %c6 = tf_executor.Switch %state, %go : tensor<f32>
    %one, %c7 = tf_executor.island(%c3) wraps "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
    %next, %c8 = tf_executor.island wraps "tf.AddV2"(%more, %one) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_executor.NextIteration.Sink [%token] %next : tensor<f32>
    %last, %c9 = tf_executor.Exit %done : tensor<f32>
    tf_executor.fetch %last : tensor<f32>
  }
  return %r : tensor<f32>
}
//> - func.func @loop(%0: tensor<f32>, %1: tensor<f32>) -> tensor<f32> {
//> -   %2, %3 = tf_executor.NextIteration.Source : tensor<f32>, !tf_executor.token
//> -   %4 = tf_executor.Enter %0 {syntax = ["frame", "\"while\""]} : tensor<f32>
//> -   %5 = tf_executor.Enter %1 {syntax = ["frame", "\"while\"", "constant"]} : tensor<f32>
//> -   %6, %7, %8 = tf_executor.Merge %4, %2 : tensor<f32>, tensor<f32>, !tf_executor.control
//> -   %9 = tf.Less %6, %5 : tensor<i1>
//> -   %10 = tf_executor.LoopCond %9 : tensor<i1>
//> -   %11, %12 = tf_executor.Switch %6, %10 : tensor<f32>, tensor<f32>
//> -   %13 = tf.Const %8 {value = dense<1.0> : tensor<f32>} : tensor<f32>
//> -   %14 = tf.AddV2 %12, %13 : tensor<f32>
//> -   tf_executor.NextIteration.Sink %3, %14
//> -   %15 = tf_executor.Exit %11 : tensor<f32>
//> -   return %15 : tensor<f32>
//> - }
//> + func.func @loop(%16: tensor<f32>, %17: tensor<f32>) -> tensor<f32> {
//> +   %24 = tf.WhileRegion %16 ({
//> and 11 more lines

func.func @constants_tied_to_their_sides_by_control_edges(%p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %p, %p : tensor<i1>
    %f, %cf = tf_executor.island wraps "tf.Identity"(%no) : (tensor<i1>) -> tensor<i1>
    %t, %ct = tf_executor.island wraps "tf.Identity"(%yes) : (tensor<i1>) -> tensor<i1>
    %a, %c1 = tf_executor.island(%ct) wraps "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
    %b, %c2 = tf_executor.island(%cf) wraps "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
    %y, %which, %c3 = tf_executor.Merge %b, %a : tensor<f32>
    tf_executor.fetch %y : tensor<f32>
  }
  return %r : tensor<f32>
}
//> - func.func @constants_tied_to_their_sides_by_control_edges(%0: tensor<i1>) -> tensor<f32> {
//> -   %1, %2 = tf_executor.Switch %0, %0 : tensor<i1>, tensor<i1>
//> -   %3, %4 = tf.Identity %1 : tensor<i1>, !tf_executor.control
//> -   %5, %6 = tf.Identity %2 : tensor<i1>, !tf_executor.control
//> -   %7 = tf.Const %6 {value = dense<1.0> : tensor<f32>} : tensor<f32>
//> -   %8 = tf.Const %4 {value = dense<2.0> : tensor<f32>} : tensor<f32>
//> -   %9, %10 = tf_executor.Merge %8, %7 : tensor<f32>, tensor<f32>
//> -   return %9 : tensor<f32>
//> - }
//> + func.func @constants_tied_to_their_sides_by_control_edges(%11: tensor<i1>) -> tensor<f32> {
//> +   %14 = tf.IfRegion %11 ({
//> +     %12 = tf.Const {value = dense<1.0> : tensor<f32>} : tensor<f32>
//> +     return %12 : tensor<f32>
//> +   }, {
//> +     %13 = tf.Const {value = dense<2.0> : tensor<f32>} : tensor<f32>
//> +     return %13 : tensor<f32>
//> and 3 more lines
