// rule: divide_to_multiply

func.func @by_four(%x: tensor<3xf32>) -> tensor<3xf32> {
  %c = stablehlo.constant dense<4.0> : tensor<3xf32>
  %y = stablehlo.divide %x, %c : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.constant dense<4.0> : tensor<3xf32>
//> - %2 = stablehlo.divide %0, %1 : tensor<3xf32>
//> + %3 = stablehlo.constant dense<0.25> : tensor<f32>
//> + %2 = stablehlo.multiply %0, %3 : tensor<3xf32>

func.func @by_49(%x: tensor<3xf32>) -> tensor<3xf32> {
  %c = stablehlo.constant dense<49.0> : tensor<3xf32>
  %y = stablehlo.divide %x, %c : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> refused: the reciprocal of 49 is not exact
