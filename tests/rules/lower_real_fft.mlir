// rule: lower_real_fft

func.func @power_of_two(%x: tensor<3x8xf32>) -> tensor<3x5xf32> {
  %f = stablehlo.fft %x, type = RFFT, length = [8] : (tensor<3x8xf32>) -> tensor<3x5xcomplex<f32>>
  %y = stablehlo.imag %f : (tensor<3x5xcomplex<f32>>) -> tensor<3x5xf32>
  return %y : tensor<3x5xf32>
}
//> - %1 = stablehlo.fft %0 {fft_type = RFFT, fft_length = [8]} : tensor<3x5xcomplex<f32>>
//> + %3 = stablehlo.reshape %0 : tensor<3x1x8xf32>
//> + %4 = stablehlo.constant dense<[1, 8]> : tensor<2xi32>
//> + %5 = tfl.rfft2d %3, %4 : tensor<3x1x5xcomplex<f32>>
//> + %1 = stablehlo.reshape %5 : tensor<3x5xcomplex<f32>>

func.func @two_axes(%x: tensor<4x8xf32>) -> tensor<4x5xcomplex<f32>> {
  %y = stablehlo.fft %x, type = RFFT, length = [4, 8] : (tensor<4x8xf32>) -> tensor<4x5xcomplex<f32>>
  return %y : tensor<4x5xcomplex<f32>>
}
//> - %1 = stablehlo.fft %0 {fft_type = RFFT, fft_length = [4, 8]} : tensor<4x5xcomplex<f32>>
//> + %2 = stablehlo.reshape %0 : tensor<1x4x8xf32>
//> + %3 = stablehlo.constant dense<[4, 8]> : tensor<2xi32>
//> + %4 = tfl.rfft2d %2, %3 : tensor<1x4x5xcomplex<f32>>
//> + %1 = stablehlo.reshape %4 : tensor<4x5xcomplex<f32>>

func.func @other_length(%x: tensor<6xf32>) -> tensor<4xcomplex<f32>> {
  %y = stablehlo.fft %x, type = RFFT, length = [6] : (tensor<6xf32>) -> tensor<4xcomplex<f32>>
  return %y : tensor<4xcomplex<f32>>
}
//> refused: RFFT2D needs lengths that are powers of two
