// rule: pad_gpu_interior

func.func @both_axes(%x: tensor<2x3xf32>) -> tensor<4x6xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.pad %x, %0, low = [1, 0], high = [0, -1], interior = [1, 2] : (tensor<2x3xf32>, tensor<f32>) -> tensor<4x6xf32>
  return %1 : tensor<4x6xf32>
}
//> - %2 = stablehlo.pad %0, %1 {edge_padding_low = [1, 0], edge_padding_high = [0, -1], interior_padding = [1, 2]} : tensor<4x6xf32>
//> + %3 = stablehlo.reshape %0 : tensor<1x2x1x3xf32>
//> + %4 = stablehlo.pad %3, %1 {edge_padding_low = [0, 0, 0, 0], edge_padding_high = [0, 0, 1, 0], interior_padding = [0, 0, 0, 0]} : tensor<1x2x2x3xf32>
//> + %5 = stablehlo.reshape %4 : tensor<4x3xf32>
//> + %6 = stablehlo.slice %5 {start_indices = [0, 0], limit_indices = [3, 3], strides = [1, 1]} : tensor<3x3xf32>
//> + %2 = stablehlo.pad %6, %1 {edge_padding_low = [1, 0], edge_padding_high = [0, -1], interior_padding = [0, 2]} : tensor<4x6xf32>
//> - %2 = stablehlo.pad %6, %1 {edge_padding_low = [1, 0], edge_padding_high = [0, -1], interior_padding = [0, 2]} : tensor<4x6xf32>
//> + %8 = stablehlo.reshape %6 : tensor<3x3x1x1xf32>
//> + %9 = stablehlo.pad %8, %1 {edge_padding_low = [0, 0, 0, 0], edge_padding_high = [0, 0, 2, 0], interior_padding = [0, 0, 0, 0]} : tensor<3x3x3x1xf32>
//> + %10 = stablehlo.reshape %9 : tensor<3x9xf32>
//> + %11 = stablehlo.slice %10 {start_indices = [0, 0], limit_indices = [3, 7], strides = [1, 1]} : tensor<3x7xf32>
//> + %2 = stablehlo.pad %11, %1 {edge_padding_low = [1, 0], edge_padding_high = [0, -1], interior_padding = [0, 0]} : tensor<4x6xf32>
