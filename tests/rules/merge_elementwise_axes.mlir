// rule: merge_elementwise_axes

func.func @rank_six(%a: tensor<2x2x2x3x1x2xf32>, %b: tensor<2x2x1x1x1x2xf32>) -> tensor<2x2x2x3x1x2xf32> {
  %y = stablehlo.add %a, %b : (tensor<2x2x2x3x1x2xf32>, tensor<2x2x1x1x1x2xf32>) -> tensor<2x2x2x3x1x2xf32>
  return %y : tensor<2x2x2x3x1x2xf32>
}
//> - %2 = stablehlo.add %0, %1 : tensor<2x2x2x3x1x2xf32>
//> + %3 = stablehlo.reshape %0 : tensor<4x6x2xf32>
//> + %4 = stablehlo.reshape %1 : tensor<4x1x2xf32>
//> + %5 = stablehlo.add %3, %4 : tensor<4x6x2xf32>
//> + %2 = stablehlo.reshape %5 : tensor<2x2x2x3x1x2xf32>
