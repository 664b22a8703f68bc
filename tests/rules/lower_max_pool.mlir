// rule: lower_max_pool

func.func @symmetric_padding(%x: tensor<1x4x4x2xf32>) -> tensor<1x2x2x2xf32> {
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %n) <{padding = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi64>, window_dimensions = array<i64: 1, 3, 3, 1>, window_strides = array<i64: 1, 2, 2, 1>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.maximum %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<1x4x4x2xf32>, tensor<f32>) -> tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}
//> - %5 = stablehlo.reduce_window %0, %1 applies stablehlo.maximum {window_dimensions = [1, 3, 3, 1], window_strides = [1, 2, 2, 1], padding = [[0, 0], [1, 1], [1, 1], [0, 0]]} : tensor<1x2x2x2xf32>
//> + %6 = stablehlo.pad %0, %1 {edge_padding_low = [0, 1, 1, 0], edge_padding_high = [0, 1, 1, 0], interior_padding = [0, 0, 0, 0]} : tensor<1x6x6x2xf32>
//> + %5 = tfl.max_pool_2d %6 {padding = VALID, stride_h = 2, stride_w = 2, filter_height = 3, filter_width = 3} : tensor<1x2x2x2xf32>

func.func @channels_first(%x: tensor<2x3x6xf32>) -> tensor<2x3x3xf32> {
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %n) <{window_dimensions = array<i64: 1, 1, 2>, window_strides = array<i64: 1, 1, 2>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.maximum %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<2x3x6xf32>, tensor<f32>) -> tensor<2x3x3xf32>
  return %y : tensor<2x3x3xf32>
}
//> - %1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %5 = stablehlo.reduce_window %0, %1 applies stablehlo.maximum {window_dimensions = [1, 1, 2], window_strides = [1, 1, 2]} : tensor<2x3x3xf32>
//> + %6 = stablehlo.transpose %0 {permutation = [0, 2, 1]} : tensor<2x6x3xf32>
//> + %7 = stablehlo.reshape %6 : tensor<2x1x6x3xf32>
//> + %8 = tfl.max_pool_2d %7 {padding = VALID, stride_h = 1, stride_w = 2, filter_height = 1, filter_width = 2} : tensor<2x1x3x3xf32>
//> + %9 = stablehlo.reshape %8 : tensor<2x3x3xf32>
//> + %5 = stablehlo.transpose %9 {permutation = [0, 2, 1]} : tensor<2x3x3xf32>

func.func @three_axes(%x: tensor<2x2x2xf32>) -> tensor<1x1x1xf32> {
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %n) <{window_dimensions = array<i64: 2, 2, 2>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.maximum %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<2x2x2xf32>, tensor<f32>) -> tensor<1x1x1xf32>
  return %y : tensor<1x1x1xf32>
}
//> refused: LiteRT pools along two axes at most

func.func @dilated(%x: tensor<5xf32>) -> tensor<3xf32> {
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %n) <{window_dimensions = array<i64: 2>, window_dilations = array<i64: 2>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.maximum %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<5xf32>, tensor<f32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> refused: LiteRT's pools have no dilation

func.func @stride_beyond_the_window(%x: tensor<7xf32>) -> tensor<2xf32> {
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %n) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 3>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.maximum %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<7xf32>, tensor<f32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
//> refused: XNNPACK takes no stride beyond the window, and the other kernel loses infinities
