// rule: legalize_complex

func.func @pair(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xcomplex<f32>> {
  %y = stablehlo.complex %a, %b : tensor<3xcomplex<f32>>
  return %y : tensor<3xcomplex<f32>>
}
//> - %2 = stablehlo.complex %0, %1 : tensor<3xcomplex<f32>>
//> + %3 = stablehlo.reshape %0 : tensor<3x1xf32>
//> + %4 = stablehlo.reshape %1 : tensor<3x1xf32>
//> + %5 = stablehlo.concatenate %3, %4 {dimension = 1} : tensor<3x2xf32>
//> + %2 = tfl.bitcast %5 : tensor<3xcomplex<f32>>
