// rule: merge_concatenated_axes

func.func @rank_seven(%a: tensor<2x1x2x2x1x2x2xf32>) -> tensor<2x1x2x4x1x2x2xf32> {
  %y = stablehlo.concatenate %a, %a, dim = 3 : (tensor<2x1x2x2x1x2x2xf32>, tensor<2x1x2x2x1x2x2xf32>) -> tensor<2x1x2x4x1x2x2xf32>
  return %y : tensor<2x1x2x4x1x2x2xf32>
}
//> - %1 = stablehlo.concatenate %0, %0 {dimension = 3} : tensor<2x1x2x4x1x2x2xf32>
//> + %2 = stablehlo.reshape %0 : tensor<4x2x4xf32>
//> + %3 = stablehlo.reshape %0 : tensor<4x2x4xf32>
//> + %4 = stablehlo.concatenate %2, %3 {dimension = 1} : tensor<4x4x4xf32>
//> + %1 = stablehlo.reshape %4 : tensor<2x1x2x4x1x2x2xf32>
