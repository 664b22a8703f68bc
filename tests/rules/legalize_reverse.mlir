// rule: legalize_reverse

func.func @axes_apart(%x: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %y = stablehlo.reverse %x, dims = [2, 0] : tensor<2x3x4xf32>
  return %y : tensor<2x3x4xf32>
}
//> - %1 = stablehlo.reverse %0 {dimensions = [2, 0]} : tensor<2x3x4xf32>
//> + %2 = stablehlo.constant dense<0> : tensor<1xi32>
//> + %3 = tfl.reverse_v2 %0, %2 : tensor<2x3x4xf32>
//> + %4 = stablehlo.constant dense<2> : tensor<1xi32>
//> + %1 = tfl.reverse_v2 %3, %4 : tensor<2x3x4xf32>
