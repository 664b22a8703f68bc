// rule: lower_float_remainder

func.func @signs(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c = stablehlo.constant dense<[0.3, -0.3, 0.7, -0.7]> : tensor<4xf32>
  %y = stablehlo.remainder %x, %c : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = stablehlo.constant dense<[0.3, -0.3, 0.7, -0.7]> : tensor<4xf32>
//> - %2 = stablehlo.remainder %0, %1 : tensor<4xf32>
//> + %3 = stablehlo.abs %0 : tensor<4xf32>
//> + %5 = stablehlo.constant dense<[0.3, 0.3, 0.7, 0.7]> : tensor<4xf32>
//> + %6 = tfl.floor_mod %3, %5 : tensor<4xf32>
//> + %7 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %8 = stablehlo.compare %0, %7 {comparison_direction = LT} : tensor<4xi1>
//> + %9 = stablehlo.negate %6 : tensor<4xf32>
//> + %2 = stablehlo.select %8, %9, %6 : tensor<4xf32>
