// rule: split_by_axis

func.func @pad(%x: tensor<2x1x2x2x1x2xf32>, %v: tensor<f32>) -> tensor<3x1x3x2x1x3xf32> {
  %y = stablehlo.pad %x, %v, low = [1, 0, 0, 0, 0, -1], high = [0, 0, 0, 0, 0, 2], interior = [0, 0, 1, 0, 0, 0] : (tensor<2x1x2x2x1x2xf32>, tensor<f32>) -> tensor<3x1x3x2x1x3xf32>
  return %y : tensor<3x1x3x2x1x3xf32>
}
//> - %2 = stablehlo.pad %0, %1 {edge_padding_low = [1, 0, 0, 0, 0, -1], edge_padding_high = [0, 0, 0, 0, 0, 2], interior_padding = [0, 0, 1, 0, 0, 0]} : tensor<3x1x3x2x1x3xf32>
//> + %3 = stablehlo.reshape %0 : tensor<1x2x8xf32>
//> + %4 = stablehlo.pad %3, %1 {edge_padding_low = [0, 1, 0], edge_padding_high = [0, 0, 0], interior_padding = [0, 0, 0]} : tensor<1x3x8xf32>
//> + %6 = stablehlo.reshape %4 : tensor<3x2x4xf32>
//> + %7 = stablehlo.pad %6, %1 {edge_padding_low = [0, 0, 0], edge_padding_high = [0, 0, 0], interior_padding = [0, 1, 0]} : tensor<3x3x4xf32>
//> + %10 = stablehlo.reshape %7 : tensor<18x2x1xf32>
//> + %11 = stablehlo.pad %10, %1 {edge_padding_low = [0, -1, 0], edge_padding_high = [0, 2, 0], interior_padding = [0, 0, 0]} : tensor<18x3x1xf32>
//> + %2 = stablehlo.reshape %11 : tensor<3x1x3x2x1x3xf32>
