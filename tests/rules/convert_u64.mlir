// rule: convert_u64

func.func @to_float_and_back(%a: tensor<3xui64>) -> (tensor<3xf32>, tensor<3xui64>) {
  %b = stablehlo.constant dense<[0, 9223372036854775808, 18000000000000000000]> : tensor<3xui64>
  %s = stablehlo.add %a, %b : tensor<3xui64>
  %f = stablehlo.convert %s : (tensor<3xui64>) -> tensor<3xf32>
  %y = stablehlo.convert %f : (tensor<3xf32>) -> tensor<3xui64>
  return %f, %y : tensor<3xf32>, tensor<3xui64>
}
//> - %3 = stablehlo.convert %2 : tensor<3xf32>
//> + %5 = stablehlo.bitcast_convert %2 : tensor<3xi64>
//> + %6 = stablehlo.constant dense<0> : tensor<i64>
//> + %7 = stablehlo.compare %5, %6 {comparison_direction = LT} : tensor<3xi1>
//> + %8 = stablehlo.constant dense<1> : tensor<i64>
//> + %9 = stablehlo.shift_right_logical %5, %8 : tensor<3xi64>
//> + %10 = stablehlo.constant dense<1> : tensor<i64>
//> + %11 = stablehlo.and %5, %10 : tensor<3xi64>
//> + %12 = stablehlo.or %9, %11 : tensor<3xi64>
//> + %13 = stablehlo.convert %12 : tensor<3xf32>
//> + %14 = stablehlo.convert %5 : tensor<3xf32>
//> + %15 = stablehlo.constant dense<2.0> : tensor<f32>
//> + %16 = stablehlo.multiply %13, %15 : tensor<3xf32>
//> + %3 = stablehlo.select %7, %16, %14 : tensor<3xf32>
//> - %4 = stablehlo.convert %3 : tensor<3xui64>
//> + %18 = stablehlo.constant dense<0.0> : tensor<f32>
//> and 11 more lines
