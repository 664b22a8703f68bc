// rule: remove_tf_check

func.func @assertion(%x: tensor<2x3xf32>, %p: tensor<i1>) -> tensor<2x3xf32> {
  tf.Assert %p, %x {summarize = 3}
  "tf.NoOp"() : () -> ()
  return %x : tensor<2x3xf32>
}
//> - tf.Assert %1, %0 {summarize = 3}
//> - tf.NoOp
