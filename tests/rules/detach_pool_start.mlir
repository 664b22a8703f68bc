// rule: detach_pool_start

func.func @padded(%x: tensor<1x4x4x2xf32>) -> tensor<1x3x2x2xf32> {
  %least = stablehlo.constant dense<-0.5> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %least) <{window_dimensions = array<i64: 1, 2, 2, 1>, window_strides = array<i64: 1, 2, 2, 1>, padding = dense<[[0, 0], [2, 0], [0, 0], [0, 0]]> : tensor<4x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %m = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %m : tensor<f32>
  }) : (tensor<1x4x4x2xf32>, tensor<f32>) -> tensor<1x3x2x2xf32>
  return %y : tensor<1x3x2x2xf32>
}
//> - %5 = stablehlo.reduce_window %0, %1 applies stablehlo.maximum {window_dimensions = [1, 2, 2, 1], window_strides = [1, 2, 2, 1], padding = [[0, 0], [2, 0], [0, 0], [0, 0]]} : tensor<1x3x2x2xf32>
//> + %9 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %10 = stablehlo.reduce_window %0, %9 applies stablehlo.maximum {window_dimensions = [1, 2, 2, 1], window_strides = [1, 2, 2, 1], padding = [[0, 0], [2, 0], [0, 0], [0, 0]]} : tensor<1x3x2x2xf32>
//> + %5 = stablehlo.maximum %10, %1 : tensor<1x3x2x2xf32>
