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

func.func @counters(%x: tensor<2xf32>) -> tensor<2xf32> {
  %up = stablehlo.constant dense<0.0> : tensor<2xf32> loc("up")
  %down = stablehlo.constant dense<1.0> : tensor<2xf32> loc("down")
  tf.AssignAddVariableOp %up, %x
  tf.AssignSubVariableOp %down, %x
  return %x : tensor<2xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<2xf32>
//> - tf.AssignAddVariableOp %1, %0
//> - %2 = stablehlo.constant dense<1.0> : tensor<2xf32>
//> - tf.AssignSubVariableOp %2, %0
