// rule: order_u64

func.func @less(%a: tensor<4xui64>) -> tensor<4xi1> {
  %b = stablehlo.constant dense<[0, 3, 9223372036854775808, 18446744073709551615]> : tensor<4xui64>
  %y = stablehlo.compare LT, %a, %b : (tensor<4xui64>, tensor<4xui64>) -> tensor<4xi1>
  return %y : tensor<4xi1>
}
//> - %1 = stablehlo.constant dense<[0, 3, 9223372036854775808, 18446744073709551615]> : tensor<4xui64>
//> - %2 = stablehlo.compare %0, %1 {comparison_direction = LT} : tensor<4xi1>
//> + %3 = stablehlo.bitcast_convert %0 : tensor<4xi64>
//> + %4 = stablehlo.constant dense<-9223372036854775808> : tensor<i64>
//> + %5 = stablehlo.add %3, %4 : tensor<4xi64>
//> + %10 = stablehlo.constant dense<[-9223372036854775808, -9223372036854775805, 0, 9223372036854775807]> : tensor<4xi64>
//> + %2 = stablehlo.compare %5, %10 {comparison_direction = LT} : tensor<4xi1>
