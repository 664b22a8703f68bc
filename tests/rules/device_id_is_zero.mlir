// rule: device_id_is_zero

func.func @partition(%x: tensor<ui32>) -> tensor<ui32> {
  %p = stablehlo.partition_id : tensor<ui32>
  %y = stablehlo.add %x, %p : tensor<ui32>
  return %y : tensor<ui32>
}
//> - %1 = stablehlo.partition_id : tensor<ui32>
//> + %1 = stablehlo.constant dense<0> : tensor<ui32>
