// rule: lower_tf_average_pool_gradient

func.func @same(%g: tensor<1x2x2x1xf32>) -> tensor<*xf32> {
  %s = stablehlo.constant dense<[1, 4, 4, 1]> : tensor<4xi32>
  %y = tf.AvgPoolGrad %s, %g {ksize = [1, 3, 3, 1], strides = [1, 2, 2, 1], padding = "SAME"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<[1, 4, 4, 1]> : tensor<4xi32>
//> - %2 = tf.AvgPoolGrad %1, %0 {ksize = [1, 3, 3, 1], strides = [1, 2, 2, 1], padding = "SAME"} : tensor<*xf32>
//> + %96 = stablehlo.constant dense<[[[[9.0], [6.0]], [[6.0], [4.0]]]]> : tensor<1x2x2x1xf32>
//> + %97 = stablehlo.divide %0, %96 : tensor<1x2x2x1xf32>
//> + %98 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %99 = stablehlo.pad %97, %98 {edge_padding_low = [0, 2, 2, 0], edge_padding_high = [0, 1, 1, 0], interior_padding = [0, 1, 1, 0]} : tensor<1x6x6x1xf32>
//> + %103 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %2 = stablehlo.reduce_window %99, %103 applies stablehlo.add {window_dimensions = [1, 3, 3, 1]} : tensor<1x4x4x1xf32>
