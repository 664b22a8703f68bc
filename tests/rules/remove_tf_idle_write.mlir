// rule: remove_tf_idle_write

func.func @seed(%x: tensor<2xf32>) -> tensor<2xf32> {
  %seed = stablehlo.constant dense<[7, 1]> : tensor<2xi32> loc("seed")
  %next = tf.Square %seed : tensor<2xi32>
  tf.AssignVariableOp %seed, %next
  return %x : tensor<2xf32>
}
//> - %1 = stablehlo.constant dense<[7, 1]> : tensor<2xi32>
//> - %2 = tf.Square %1 : tensor<2xi32>
//> - tf.AssignVariableOp %1, %2

func.func @running_total(%x: tensor<2xf32>) -> tensor<2xf32> {
  %total = stablehlo.constant dense<0.0> : tensor<2xf32> loc("total")
  %next = tf.AddV2 %total, %x : tensor<2xf32>
  tf.AssignVariableOp %total, %next
  return %next : tensor<2xf32>
}
//> refused: a result may depend on the variable
//> not converted: cannot convert `tf.AssignVariableOp`: it changes a variable, and a converted model keeps no state
