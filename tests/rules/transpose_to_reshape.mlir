// rule: transpose_to_reshape

func.func @unit_channel(%x: tensor<1x1x2x3xf32>) -> tensor<1x2x3x1xf32> {
  %y = stablehlo.transpose %x, dims = [0, 2, 3, 1] : (tensor<1x1x2x3xf32>) -> tensor<1x2x3x1xf32>
  return %y : tensor<1x2x3x1xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [0, 2, 3, 1]} : tensor<1x2x3x1xf32>
//> + %1 = stablehlo.reshape %0 : tensor<1x2x3x1xf32>
