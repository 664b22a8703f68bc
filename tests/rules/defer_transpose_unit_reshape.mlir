// rule: defer_transpose_unit_reshape

func.func @between_layouts(%x: tensor<2x3x4xf32>) -> tensor<2x1x3x4xf32> {
  %t = stablehlo.transpose %x, dims = [0, 2, 1] : (tensor<2x3x4xf32>) -> tensor<2x4x3xf32>
  %r = stablehlo.reshape %t : (tensor<2x4x3xf32>) -> tensor<2x4x1x3xf32>
  %y = stablehlo.transpose %r, dims = [0, 2, 3, 1] : (tensor<2x4x1x3xf32>) -> tensor<2x1x3x4xf32>
  return %y : tensor<2x1x3x4xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [0, 2, 1]} : tensor<2x4x3xf32>
//> - %2 = stablehlo.reshape %1 : tensor<2x4x1x3xf32>
//> + %4 = stablehlo.reshape %0 : tensor<2x3x1x4xf32>
//> + %2 = stablehlo.transpose %4 {permutation = [0, 3, 2, 1]} : tensor<2x4x1x3xf32>
