// rule: merge_narrow_layers

func.func @narrow(%x: tensor<3x1xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
  %0 = stablehlo.constant dense<[[0.1], [1.3]]> : tensor<2x1xf32>
  %1 = stablehlo.constant dense<[-0.2, -0.3]> : tensor<2xf32>
  %2 = tfl.fully_connected %x, %0, %1 : tensor<3x2xf32>
  %3 = stablehlo.constant dense<[[1.3], [-0.6]]> : tensor<2x1xf32>
  %4 = stablehlo.constant dense<[0.4, 0.9]> : tensor<2xf32>
  %5 = tfl.fully_connected %x, %3, %4 : tensor<3x2xf32>
  return %2, %5 : tensor<3x2xf32>, tensor<3x2xf32>
}
//> - %1 = stablehlo.constant dense<[[0.1], [1.3]]> : tensor<2x1xf32>
//> - %2 = stablehlo.constant dense<[-0.2, -0.3]> : tensor<2xf32>
//> - %3 = tfl.fully_connected %0, %1, %2 : tensor<3x2xf32>
//> - %4 = stablehlo.constant dense<[[1.3], [-0.6]]> : tensor<2x1xf32>
//> - %5 = stablehlo.constant dense<[0.4, 0.9]> : tensor<2xf32>
//> - %6 = tfl.fully_connected %0, %4, %5 : tensor<3x2xf32>
//> + %8 = stablehlo.constant dense<[[0.1], [1.3], [1.3], [-0.6]]> : tensor<4x1xf32>
//> + %10 = stablehlo.constant dense<[-0.2, -0.3, 0.4, 0.9]> : tensor<4xf32>
//> + %11 = tfl.fully_connected %0, %8, %10 : tensor<3x4xf32>
//> + %3 = stablehlo.slice %11 {start_indices = [0, 0], limit_indices = [3, 2], strides = [1, 1]} : tensor<3x2xf32>
//> + %6 = stablehlo.slice %11 {start_indices = [0, 2], limit_indices = [3, 4], strides = [1, 1]} : tensor<3x2xf32>

func.func @wide(%x: tensor<3x1xf32>) -> (tensor<3x9xf32>, tensor<3x9xf32>) {
  %0 = stablehlo.constant dense<[[-0.5], [-1.1], [1.6], [-0.3], [-0.2], [-0.7], [-0.8], [-1.4], [-0.9]]> : tensor<9x1xf32>
  %1 = stablehlo.constant dense<[0.7, 0.0, -0.5, -0.3, -1.4, 1.9, 1.6, 1.1, -1.7]> : tensor<9xf32>
  %2 = tfl.fully_connected %x, %0, %1 : tensor<3x9xf32>
  %3 = stablehlo.constant dense<[[1.6], [-0.3], [-1.0], [-1.9], [-1.6], [-0.8], [-1.1], [1.0], [1.3]]> : tensor<9x1xf32>
  %4 = stablehlo.constant dense<[-0.4, -0.7, 1.8, -1.7, -1.2, 0.0, 1.7, 1.1, 0.1]> : tensor<9xf32>
  %5 = tfl.fully_connected %x, %3, %4 : tensor<3x9xf32>
  return %2, %5 : tensor<3x9xf32>, tensor<3x9xf32>
}
//> unchanged
