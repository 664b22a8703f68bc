// rule: split_complex_linear

func.func @transpose(%z: tensor<2x3xcomplex<f32>>) -> tensor<3x2xcomplex<f32>> {
  %y = stablehlo.transpose %z, dims = [1, 0] : (tensor<2x3xcomplex<f32>>) -> tensor<3x2xcomplex<f32>>
  return %y : tensor<3x2xcomplex<f32>>
}
//> - %1 = stablehlo.transpose %0 {permutation = [1, 0]} : tensor<3x2xcomplex<f32>>
//> + %2 = stablehlo.real %0 : tensor<2x3xf32>
//> + %3 = stablehlo.transpose %2 {permutation = [1, 0]} : tensor<3x2xf32>
//> + %4 = stablehlo.imag %0 : tensor<2x3xf32>
//> + %5 = stablehlo.transpose %4 {permutation = [1, 0]} : tensor<3x2xf32>
//> + %1 = stablehlo.complex %3, %5 : tensor<3x2xcomplex<f32>>
