// rule: repeat_by_joining

func.func @grouped_keys(%x: tensor<2x1x3xf32>) -> tensor<2x3x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [0, 1, 2] : (tensor<2x1x3xf32>) -> tensor<2x3x3xf32>
  return %0 : tensor<2x3x3xf32>
}
//> - %1 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [0, 1, 2]} : tensor<2x3x3xf32>
//> + %1 = stablehlo.concatenate %0, %0, %0 {dimension = 1} : tensor<2x3x3xf32>

func.func @many(%x: tensor<2x1x3xf32>) -> tensor<2x5x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [0, 1, 2] : (tensor<2x1x3xf32>) -> tensor<2x5x3xf32>
  return %0 : tensor<2x5x3xf32>
}
//> - %1 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [0, 1, 2]} : tensor<2x5x3xf32>
//> + %1 = stablehlo.concatenate %0, %0, %0, %0, %0 {dimension = 1} : tensor<2x5x3xf32>
