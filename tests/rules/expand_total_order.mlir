// rule: expand_total_order

func.func @zeros(%x: tensor<4xf32>) -> tensor<4xi1> {
  %c = stablehlo.constant dense<[0.0, -0.0, 1.0, -1.0]> : tensor<4xf32>
  %z = stablehlo.constant dense<0.0> : tensor<4xf32>
  %a = stablehlo.multiply %x, %z : tensor<4xf32>
  %y = stablehlo.compare LT, %a, %c, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %y : tensor<4xi1>
}
//> - %1 = stablehlo.constant dense<[0.0, -0.0, 1.0, -1.0]> : tensor<4xf32>
//> - %4 = stablehlo.compare %3, %1 {comparison_direction = LT, compare_type = TOTALORDER} : tensor<4xi1>
//> + %5 = stablehlo.bitcast_convert %3 : tensor<4xi32>
//> + %6 = stablehlo.constant dense<0> : tensor<i32>
//> + %7 = stablehlo.compare %5, %6 {comparison_direction = LT} : tensor<4xi1>
//> + %8 = stablehlo.constant dense<2147483647> : tensor<i32>
//> + %9 = stablehlo.subtract %8, %5 : tensor<4xi32>
//> + %10 = stablehlo.select %7, %9, %5 : tensor<4xi32>
//> + %20 = stablehlo.constant dense<[0, -1, 1065353216, -1065353217]> : tensor<4xi32>
//> + %4 = stablehlo.compare %10, %20 {comparison_direction = LT} : tensor<4xi1>
