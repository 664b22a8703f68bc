// rule: lower_tf_uniform_quantized

func.func @hybrid_convolution(%x: tensor<1x1x3x3xf32>) -> tensor<*xf32> {
  %w = stablehlo.constant dense<[[[[1, -2], [3, 4]]]]> : tensor<1x1x2x2xi8>
  %scale = stablehlo.constant dense<0.5> : tensor<f32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %y = tf.UniformQuantizedConvolutionHybrid %x, %w, %scale, %zero {padding = "SAME"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<[[[[1, -2], [3, 4]]]]> : tensor<1x1x2x2xi8>
//> - %2 = stablehlo.constant dense<0.5> : tensor<f32>
//> - %3 = stablehlo.constant dense<0> : tensor<i32>
//> - %4 = tf.UniformQuantizedConvolutionHybrid %0, %1, %2, %3 {padding = "SAME"} : tensor<*xf32>
//> + %5 = stablehlo.constant dense<[[[[0.5, -1.0], [1.5, 2.0]]]]> : tensor<1x1x2x2xf32>
//> + %4 = stablehlo.convolution %0, %5 {dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], padding = [[0, 1], [0, 1]]} : tensor<1x1x3x3xf32>
