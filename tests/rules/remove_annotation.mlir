// rule: remove_annotation

func.func @barrier(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = stablehlo.optimization_barrier %x : tensor<3xf32>
  %y = stablehlo.abs %a : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.optimization_barrier %0 : tensor<3xf32>
//>   %1 becomes %0

func.func @sharding(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = stablehlo.custom_call @Sharding(%x) {mhlo.sharding = "{replicated}"} : (tensor<3xf32>) -> tensor<3xf32>
  %y = stablehlo.abs %a : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.custom_call @Sharding(%0) {mhlo.sharding = "{replicated}"} : tensor<3xf32>
//>   %1 becomes %0

func.func @shard_of_two(%x: tensor<4xf32>) -> tensor<2xf32> {
  %y = stablehlo.custom_call @SPMDFullToShardShape(%x) : (tensor<4xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
//> refused: it spans several devices, and LiteRT runs on one
//> not converted: cannot convert the custom call `SPMDFullToShardShape`: it spans several devices, and LiteRT runs on one
