// rule: merge_pool_scales
// before: lower_sum_pool

func.func @average(%x: tensor<1x3x3x2xf32>) -> tensor<1x1x2x2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %s = "stablehlo.reduce_window"(%x, %z) <{window_dimensions = array<i64: 1, 3, 1, 1>, window_strides = array<i64: 1, 1, 2, 1>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.add %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<1x3x3x2xf32>, tensor<f32>) -> tensor<1x1x2x2xf32>
  %n = stablehlo.constant dense<3.0> : tensor<f32>
  %y = stablehlo.divide %s, %n : (tensor<1x1x2x2xf32>, tensor<f32>) -> tensor<1x1x2x2xf32>
  return %y : tensor<1x1x2x2xf32>
}
//> - %14 = stablehlo.constant dense<3.0> : tensor<f32>
//> - %5 = stablehlo.multiply %8, %14 : tensor<1x1x2x2xf32>
//> - %6 = stablehlo.constant dense<3.0> : tensor<f32>
//> - %7 = stablehlo.divide %5, %6 : tensor<1x1x2x2xf32>
//>   %7 becomes %8

func.func @padding_counts(%x: tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %s = "stablehlo.reduce_window"(%x, %z) <{padding = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi64>, window_dimensions = array<i64: 1, 3, 3, 1>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.add %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<1x3x3x1xf32>, tensor<f32>) -> tensor<1x3x3x1xf32>
  %n = stablehlo.constant dense<9.0> : tensor<f32>
  %y = stablehlo.divide %s, %n : (tensor<1x3x3x1xf32>, tensor<f32>) -> tensor<1x3x3x1xf32>
  return %y : tensor<1x3x3x1xf32>
}
//> - %54 = stablehlo.constant dense<[[[[4.0], [6.0], [4.0]], [[6.0], [9.0], [6.0]], [[4.0], [6.0], [4.0]]]]> : tensor<1x3x3x1xf32>
//> - %5 = stablehlo.multiply %8, %54 : tensor<1x3x3x1xf32>
//> - %6 = stablehlo.constant dense<9.0> : tensor<f32>
//> - %7 = stablehlo.divide %5, %6 : tensor<1x3x3x1xf32>
//> + %57 = stablehlo.constant dense<[[[[0.44444445], [0.6666667], [0.44444445]], [[0.6666667], [1.0], [0.6666667]], [[0.44444445], [0.6666667], [0.44444445]]]]> : tensor<1x3x3x1xf32>
//> + %7 = stablehlo.multiply %8, %57 : tensor<1x3x3x1xf32>
