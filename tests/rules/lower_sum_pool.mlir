// rule: lower_sum_pool

func.func @same_counts_the_edges(%x: tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %z) <{padding = dense<[[0, 0], [1, 1], [0, 1], [0, 0]]> : tensor<4x2xi64>, window_dimensions = array<i64: 1, 3, 2, 1>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.add %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<1x3x3x2xf32>, tensor<f32>) -> tensor<1x3x3x2xf32>
  return %y : tensor<1x3x3x2xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %5 = stablehlo.reduce_window %0, %1 applies stablehlo.add {window_dimensions = [1, 3, 2, 1], padding = [[0, 0], [1, 1], [0, 1], [0, 0]]} : tensor<1x3x3x2xf32>
//> + %6 = tfl.average_pool_2d %0 {padding = SAME, stride_h = 1, stride_w = 1, filter_height = 3, filter_width = 2} : tensor<1x3x3x2xf32>
//> + %52 = stablehlo.constant dense<[[[[4.0], [4.0], [2.0]], [[6.0], [6.0], [3.0]], [[4.0], [4.0], [2.0]]]]> : tensor<1x3x3x1xf32>
//> + %5 = stablehlo.multiply %6, %52 : tensor<1x3x3x2xf32>
