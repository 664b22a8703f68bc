// rule: take_complex_part

func.func @imaginary(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %z = stablehlo.complex %a, %b : tensor<2xcomplex<f32>>
  %i = stablehlo.imag %z : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %y = stablehlo.abs %i : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %2 = stablehlo.complex %0, %1 : tensor<2xcomplex<f32>>
//> - %3 = stablehlo.imag %2 : tensor<2xf32>
//>   %3 becomes %1
