// rule: defer_transpose

func.func @pad(%x: tensor<2x3x4xf32>, %v: tensor<f32>) -> tensor<5x4x5xf32> {
  %t = stablehlo.transpose %x, dims = [2, 0, 1] : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  %y = stablehlo.pad %t, %v, low = [1, 0, 0], high = [0, 2, 0], interior = [0, 0, 1] : (tensor<4x2x3xf32>, tensor<f32>) -> tensor<5x4x5xf32>
  return %y : tensor<5x4x5xf32>
}
//> - %2 = stablehlo.transpose %0 {permutation = [2, 0, 1]} : tensor<4x2x3xf32>
//> - %3 = stablehlo.pad %2, %1 {edge_padding_low = [1, 0, 0], edge_padding_high = [0, 2, 0], interior_padding = [0, 0, 1]} : tensor<5x4x5xf32>
//> + %4 = stablehlo.pad %0, %1 {edge_padding_low = [0, 0, 1], edge_padding_high = [2, 0, 0], interior_padding = [0, 1, 0]} : tensor<4x5x5xf32>
//> + %3 = stablehlo.transpose %4 {permutation = [2, 0, 1]} : tensor<5x4x5xf32>

func.func @pool(%x: tensor<1x4x6x2xf32>) -> tensor<1x2x2x2xf32> {
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %t = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x4x6x2xf32>) -> tensor<1x2x4x6xf32>
  %y = "stablehlo.reduce_window"(%t, %n) <{window_dimensions = array<i64: 1, 1, 2, 3>, window_strides = array<i64: 1, 1, 2, 3>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.maximum %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<1x2x4x6xf32>, tensor<f32>) -> tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}
//> - %2 = stablehlo.transpose %0 {permutation = [0, 3, 1, 2]} : tensor<1x2x4x6xf32>
//> - %6 = stablehlo.reduce_window %2, %1 applies stablehlo.maximum {window_dimensions = [1, 1, 2, 3], window_strides = [1, 1, 2, 3]} : tensor<1x2x2x2xf32>
//> + %7 = stablehlo.reduce_window %0, %1 applies stablehlo.maximum {window_dimensions = [1, 2, 3, 1], window_strides = [1, 2, 3, 1]} : tensor<1x2x2x2xf32>
//> + %6 = stablehlo.transpose %7 {permutation = [0, 3, 1, 2]} : tensor<1x2x2x2xf32>
