// rule: lower_tf_fourier

func.func @padded(%x: tensor<6xf32>) -> tensor<*xf32> {
  %n = stablehlo.constant dense<8> : tensor<1xi32>
  %z = tf.RFFT %x, %n : tensor<*xcomplex<f32>>
  %y = tf.ComplexAbs %z : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<8> : tensor<1xi32>
//> - %2 = tf.RFFT %0, %1 : tensor<*xcomplex<f32>>
//> + %4 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %5 = stablehlo.pad %0, %4 {edge_padding_low = [0], edge_padding_high = [2], interior_padding = [0]} : tensor<8xf32>
//> + %2 = stablehlo.fft %5 {fft_type = RFFT, fft_length = [8]} : tensor<5xcomplex<f32>>
