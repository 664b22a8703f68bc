// rule: legalize_square

func.func @of_a_difference(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %d = tfl.sub %a, %b : tensor<4xf32>
  %y = stablehlo.multiply %d, %d : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %2 = tfl.sub %0, %1 : tensor<4xf32>
//> - %3 = stablehlo.multiply %2, %2 : tensor<4xf32>
//> + %3 = tfl.squared_difference %0, %1 : tensor<4xf32>
