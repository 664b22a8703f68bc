// rule: lower_onnx_fourier

func.func @one_sided(%x: tensor<1x8x1xf32>) -> tensor<1x5x2xf32> {
  %y = onnx.DFT %x {onesided = 1, opset = 17} : tensor<1x5x2xf32>
  return %y : tensor<1x5x2xf32>
}
//> - %1 = onnx.DFT %0 {onesided = 1, opset = 17} : tensor<1x5x2xf32>
//> + %3 = stablehlo.reshape %0 : tensor<1x8xf32>
//> + %4 = stablehlo.fft %3 {fft_type = RFFT, fft_length = [8]} : tensor<1x5xcomplex<f32>>
//> + %5 = stablehlo.real %4 : tensor<1x5xf32>
//> + %6 = stablehlo.imag %4 : tensor<1x5xf32>
//> + %7 = stablehlo.reshape %5 : tensor<1x5x1xf32>
//> + %8 = stablehlo.reshape %6 : tensor<1x5x1xf32>
//> + %1 = stablehlo.concatenate %7, %8 {dimension = 2} : tensor<1x5x2xf32>
