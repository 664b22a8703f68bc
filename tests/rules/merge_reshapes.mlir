// rule: merge_reshapes

func.func @two(%x: tensor<2x6xf32>) -> tensor<3x4xf32> {
  %a = stablehlo.reshape %x : (tensor<2x6xf32>) -> tensor<12xf32>
  %y = stablehlo.reshape %a : (tensor<12xf32>) -> tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}
//> - %1 = stablehlo.reshape %0 : tensor<12xf32>
//> - %2 = stablehlo.reshape %1 : tensor<3x4xf32>
//> + %2 = stablehlo.reshape %0 : tensor<3x4xf32>
