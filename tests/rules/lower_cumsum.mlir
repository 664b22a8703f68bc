// rule: lower_cumsum

func.func @reversed(%x: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %z) <{padding = dense<[[0, 3], [0, 0]]> : tensor<2x2xi64>, window_dimensions = array<i64: 4, 1>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.add %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %5 = stablehlo.reduce_window %0, %1 applies stablehlo.add {window_dimensions = [4, 1], padding = [[0, 3], [0, 0]]} : tensor<4x2xf32>
//> + %6 = stablehlo.constant dense<0> : tensor<i32>
//> + %5 = tfl.cumsum %0, %6 {reverse = true} : tensor<4x2xf32>
