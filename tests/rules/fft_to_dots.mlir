// rule: fft_to_dots

func.func @there_and_back(%x: tensor<3x6xf32>) -> (tensor<3x4xcomplex<f32>>, tensor<3x6xf32>) {
  %f = stablehlo.fft %x, type = RFFT, length = [3, 6] : (tensor<3x6xf32>) -> tensor<3x4xcomplex<f32>>
  %y = stablehlo.fft %f, type = IRFFT, length = [3, 6] : (tensor<3x4xcomplex<f32>>) -> tensor<3x6xf32>
  return %f, %y : tensor<3x4xcomplex<f32>>, tensor<3x6xf32>
}
//> - %1 = stablehlo.fft %0 {fft_type = RFFT, fft_length = [3, 6]} : tensor<3x4xcomplex<f32>>
//> + %6 = stablehlo.constant dense_resource<__elided__> : tensor<6x4xf32>
//> + %7 = stablehlo.constant dense_resource<__elided__> : tensor<6x4xf32>
//> + %8 = stablehlo.dot_general %0, %6 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<3x4xf32>
//> + %10 = stablehlo.constant dense<0.0> : tensor<3x4xf32>
//> + %11 = stablehlo.subtract %8, %10 : tensor<3x4xf32>
//> + %12 = stablehlo.dot_general %0, %7 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<3x4xf32>
//> + %14 = stablehlo.constant dense<0.0> : tensor<3x4xf32>
//> + %15 = stablehlo.add %12, %14 : tensor<3x4xf32>
//> + %16 = stablehlo.constant dense<[[1.0, 1.0, 1.0], [1.0, -0.5, -0.5], [1.0, -0.5, -0.5]]> : tensor<3x3xf32>
//> + %17 = stablehlo.constant dense<[[-0.0, -0.0, -0.0], [-0.0, -0.8660254, 0.8660254], [-0.0, 0.8660254, -0.8660254]]> : tensor<3x3xf32>
//> + %18 = stablehlo.dot_general %11, %16 {lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]} : tensor<4x3xf32>
//> + %19 = stablehlo.transpose %18 {permutation = [1, 0]} : tensor<3x4xf32>
//> + %20 = stablehlo.dot_general %15, %17 {lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]} : tensor<4x3xf32>
//> + %21 = stablehlo.transpose %20 {permutation = [1, 0]} : tensor<3x4xf32>
//> + %22 = stablehlo.subtract %19, %21 : tensor<3x4xf32>
//> and 26 more lines

func.func @inverse(%x: tensor<5xcomplex<f32>>) -> tensor<5xcomplex<f32>> {
  %y = stablehlo.fft %x, type = IFFT, length = [5] : (tensor<5xcomplex<f32>>) -> tensor<5xcomplex<f32>>
  return %y : tensor<5xcomplex<f32>>
}
//> - %1 = stablehlo.fft %0 {fft_type = IFFT, fft_length = [5]} : tensor<5xcomplex<f32>>
//> + %2 = stablehlo.real %0 : tensor<5xf32>
//> + %3 = stablehlo.imag %0 : tensor<5xf32>
//> + %4 = stablehlo.constant dense_resource<__elided__> : tensor<5x5xf32>
//> + %5 = stablehlo.constant dense_resource<__elided__> : tensor<5x5xf32>
//> + %6 = stablehlo.dot_general %2, %4 {lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]} : tensor<5xf32>
//> + %7 = stablehlo.dot_general %3, %5 {lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]} : tensor<5xf32>
//> + %8 = stablehlo.subtract %6, %7 : tensor<5xf32>
//> + %9 = stablehlo.dot_general %2, %5 {lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]} : tensor<5xf32>
//> + %10 = stablehlo.dot_general %3, %4 {lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]} : tensor<5xf32>
//> + %11 = stablehlo.add %9, %10 : tensor<5xf32>
//> + %1 = stablehlo.complex %8, %11 : tensor<5xcomplex<f32>>
