// rule: legalize_pad

func.func @all_three(%x: tensor<3x4xf32>, %v: tensor<f32>) -> tensor<4x5xf32> {
  %y = stablehlo.pad %x, %v, low = [-2, 1], high = [1, 0], interior = [1, 0] : (tensor<3x4xf32>, tensor<f32>) -> tensor<4x5xf32>
  return %y : tensor<4x5xf32>
}
//> - %2 = stablehlo.pad %0, %1 {edge_padding_low = [-2, 1], edge_padding_high = [1, 0], interior_padding = [1, 0]} : tensor<4x5xf32>
//> + %3 = stablehlo.constant dense<[2, 1]> : tensor<2xi32>
//> + %4 = tfl.dilate %0, %3, %1 : tensor<5x4xf32>
//> + %5 = stablehlo.constant dense<[[0, 1], [1, 0]]> : tensor<2x2xi32>
//> + %6 = tfl.padv2 %4, %5, %1 : tensor<6x5xf32>
//> + %2 = stablehlo.slice %6 {start_indices = [2, 0], limit_indices = [6, 5], strides = [1, 1]} : tensor<4x5xf32>
