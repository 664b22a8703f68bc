// rule: remove_tf_collective

func.func @group_of_one(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %groups = stablehlo.constant dense<0> : tensor<1x1xi32>
  %y = tf.XlaAllReduce %x, %groups {reduce_op = "Mean", mode = "CrossReplica"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<0> : tensor<1x1xi32>
//> - %2 = tf.XlaAllReduce %0, %1 {reduce_op = "Mean", mode = "CrossReplica"} : tensor<*xf32>
//>   %2 becomes %0

func.func @group_of_two(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %groups = stablehlo.constant dense<[[0, 1]]> : tensor<1x2xi32>
  %y = tf.XlaAllReduce %x, %groups {reduce_op = "Add", mode = "CrossReplica"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> refused: it spans several devices, and LiteRT runs on one
//> not converted: cannot convert `tf.XlaAllReduce`: it spans several devices, and LiteRT runs on one

func.func @one_shard(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.XlaSpmdFullToShardShape %x {manual_sharding = "\08\03\1A\02\01\01"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.XlaSpmdFullToShardShape %0 {manual_sharding = "\08\03\1A\02\01\01"} : tensor<*xf32>
//>   %1 becomes %0

func.func @two_shards(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.XlaSpmdFullToShardShape %x {manual_sharding = "\08\03\1A\02\02\01"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> refused: it spans several devices, and LiteRT runs on one
//> not converted: cannot convert `tf.XlaSpmdFullToShardShape`: it spans several devices, and LiteRT runs on one

func.func @two_shards_along_another_axis(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.XlaSpmdFullToShardShape %x {dim = 1, manual_sharding = "\08\03\1A\02\02\01"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.XlaSpmdFullToShardShape %0 {dim = 1, manual_sharding = "\08\03\1A\02\02\01"} : tensor<*xf32>
//>   %1 becomes %0

func.func @other_sums(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %groups = stablehlo.constant dense<0> : tensor<1x1xi32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %a = tf.CrossReplicaSum %x, %groups : tensor<*xf32>
  %b = tf.CollectiveReduce %a {group_size = 1, merge_op = "Add", final_op = "Div"} : tensor<*xf32>
  %c = tf.CollectiveReduceV2 %b, %one, %one, %one {merge_op = "Add", final_op = "Id"} : tensor<*xf32>
  %y = tf.XlaSpmdShardToFullShape %c {manual_sharding = "\08\03\1A\02\01\01"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<0> : tensor<1x1xi32>
//> - %3 = tf.CrossReplicaSum %0, %1 : tensor<*xf32>
//>   %3 becomes %0
//> - %4 = tf.CollectiveReduce %0 {group_size = 1, merge_op = "Add", final_op = "Div"} : tensor<*xf32>
//>   %4 becomes %0
//> - %2 = stablehlo.constant dense<1> : tensor<i32>
//> - %5 = tf.CollectiveReduceV2 %0, %2, %2, %2 {merge_op = "Add", final_op = "Id"} : tensor<*xf32>
//>   %5 becomes %0
//> - %6 = tf.XlaSpmdShardToFullShape %0 {manual_sharding = "\08\03\1A\02\01\01"} : tensor<*xf32>
//>   %6 becomes %0
