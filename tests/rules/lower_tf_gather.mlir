// rule: lower_tf_gather

func.func @batched(%x: tensor<2x3xf32>, %i: tensor<2x4xi32>) -> tensor<*xf32> {
  %axis = stablehlo.constant dense<-1> : tensor<i32>
  %y = tf.GatherV2 %x, %i, %axis {batch_dims = 1} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = stablehlo.constant dense<-1> : tensor<i32>
//> - %3 = tf.GatherV2 %0, %1, %2 {batch_dims = 1} : tensor<*xf32>
//> + %3 = stablehlo.gather %0, %1 {collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 2, slice_sizes = [1, 1]} : tensor<2x4xf32>

func.func @from_a_variable(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %at = stablehlo.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %y = tf.ResourceGatherNd %x, %at : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = tf.ResourceGatherNd %0, %1 : tensor<*xf32>
//> + %2 = stablehlo.gather %0, %1 {collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 1, slice_sizes = [1, 1]} : tensor<1xf32>
