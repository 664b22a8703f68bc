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
//> + %8 = stablehlo.constant dense<-9223372036854775808> : tensor<i64>
//> + %9 = stablehlo.add %5, %8 : tensor<3xi64>
//> + %10 = stablehlo.select %7, %9, %5 : tensor<3xi64>
//> + %11 = stablehlo.convert %10 : tensor<3xf32>
//> + %12 = stablehlo.constant dense<9.223372e18> : tensor<f32>
//> + %13 = stablehlo.add %11, %12 : tensor<3xf32>
//> + %3 = stablehlo.select %7, %13, %11 : tensor<3xf32>
//> - %4 = stablehlo.convert %3 : tensor<3xui64>
//> + %15 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %16 = stablehlo.maximum %3, %15 : tensor<3xf32>
//> + %17 = stablehlo.constant dense<9.223372e18> : tensor<f32>
//> + %18 = stablehlo.compare %16, %17 {comparison_direction = GE} : tensor<3xi1>
//> and 8 more lines
