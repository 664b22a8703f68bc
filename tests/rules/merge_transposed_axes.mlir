// rule: merge_transposed_axes

func.func @pixel_shuffle(%x: tensor<1x2x3x2x2x4xf32>) -> tensor<1x2x2x3x2x4xf32> {
  %y = stablehlo.transpose %x, dims = [0, 1, 3, 2, 4, 5] : (tensor<1x2x3x2x2x4xf32>) -> tensor<1x2x2x3x2x4xf32>
  return %y : tensor<1x2x2x3x2x4xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [0, 1, 3, 2, 4, 5]} : tensor<1x2x2x3x2x4xf32>
//> + %2 = stablehlo.reshape %0 : tensor<2x3x2x8xf32>
//> + %3 = stablehlo.transpose %2 {permutation = [0, 2, 1, 3]} : tensor<2x2x3x8xf32>
//> + %1 = stablehlo.reshape %3 : tensor<1x2x2x3x2x4xf32>
