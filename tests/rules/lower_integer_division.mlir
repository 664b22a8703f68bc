// rule: lower_integer_division

func.func @zero_and_minus_one(%x: tensor<4xi32>) -> tensor<4xi32> {
  %c = stablehlo.constant dense<[-2147483648, 7, -7, 9]> : tensor<4xi32>
  %a = stablehlo.minimum %x, %c : tensor<4xi32>
  %b = stablehlo.constant dense<[-1, 0, 4, -4]> : tensor<4xi32>
  %y = stablehlo.divide %a, %b : tensor<4xi32>
  return %y : tensor<4xi32>
}
//> - %3 = stablehlo.constant dense<[-1, 0, 4, -4]> : tensor<4xi32>
//> - %4 = stablehlo.divide %2, %3 : tensor<4xi32>
//> + %7 = stablehlo.constant dense<[false, true, false, false]> : tensor<4xi1>
//> + %10 = stablehlo.constant dense<[true, false, false, false]> : tensor<4xi1>
//> + %15 = stablehlo.constant dense<[1, 1, 4, -4]> : tensor<4xi32>
//> + %16 = tfl.div %2, %15 : tensor<4xi32>
//> + %17 = stablehlo.negate %2 : tensor<4xi32>
//> + %18 = stablehlo.select %10, %17, %16 : tensor<4xi32>
//> + %19 = stablehlo.constant dense<-1> : tensor<i32>
//> + %4 = stablehlo.select %7, %19, %18 : tensor<4xi32>

func.func @long_division(%x: tensor<4xi64>) -> tensor<4xi64> {
  %c = stablehlo.constant dense<[9223372036854775000, -9223372036854775000, 123456789012345678, -77]> : tensor<4xi64>
  %a = stablehlo.add %x, %c : tensor<4xi64>
  %b = stablehlo.constant dense<[3, 1000000007, -987654321987, 5]> : tensor<4xi64>
  %y = stablehlo.divide %a, %b : tensor<4xi64>
  return %y : tensor<4xi64>
}
//> - %3 = stablehlo.constant dense<[3, 1000000007, -987654321987, 5]> : tensor<4xi64>
//> - %4 = stablehlo.divide %2, %3 : tensor<4xi64>
//> + %7 = stablehlo.constant dense<false> : tensor<4xi1>
//> + %10 = stablehlo.constant dense<false> : tensor<4xi1>
//> + %15 = stablehlo.constant dense<[3, 1000000007, -987654321987, 5]> : tensor<4xi64>
//> + %16 = tfl.floor_mod %2, %15 : tensor<4xi64>
//> + %17 = stablehlo.constant dense<0> : tensor<i64>
//> + %18 = stablehlo.compare %16, %17 {comparison_direction = NE} : tensor<4xi1>
//> + %19 = stablehlo.constant dense<0> : tensor<i64>
//> + %20 = stablehlo.compare %16, %19 {comparison_direction = LT} : tensor<4xi1>
//> + %21 = stablehlo.constant dense<0> : tensor<i64>
//> + %22 = stablehlo.compare %2, %21 {comparison_direction = LT} : tensor<4xi1>
//> + %23 = stablehlo.compare %20, %22 {comparison_direction = NE} : tensor<4xi1>
//> + %24 = stablehlo.and %18, %23 : tensor<4xi1>
//> + %25 = stablehlo.subtract %16, %15 : tensor<4xi64>
//> + %26 = stablehlo.select %24, %25, %16 : tensor<4xi64>
//> and 34 more lines

func.func @unsigned_remainder(%x: tensor<3xui64>) -> tensor<3xui64> {
  %c = stablehlo.constant dense<[18446744073709550000, 18446744073709550000, 5]> : tensor<3xui64>
  %a = stablehlo.add %x, %c : tensor<3xui64>
  %b = stablehlo.constant dense<[7, 9223372036854775809, 0]> : tensor<3xui64>
  %y = stablehlo.remainder %a, %b : tensor<3xui64>
  return %y : tensor<3xui64>
}
//> - %4 = stablehlo.remainder %2, %3 : tensor<3xui64>
//> + %7 = stablehlo.constant dense<[false, false, true]> : tensor<3xi1>
//> + %8 = stablehlo.constant dense<false> : tensor<i1>
//> + %13 = stablehlo.constant dense<[7, 9223372036854775809, 1]> : tensor<3xui64>
//> + %14 = stablehlo.constant dense<1> : tensor<ui64>
//> + %15 = stablehlo.shift_right_logical %2, %14 : tensor<3xui64>
//> + %16 = stablehlo.bitcast_convert %15 : tensor<3xi64>
//> + %21 = stablehlo.constant dense<[7, 1, 1]> : tensor<3xi64>
//> + %22 = tfl.floor_mod %16, %21 : tensor<3xi64>
//> + %23 = stablehlo.constant dense<0> : tensor<i64>
//> + %24 = stablehlo.compare %22, %23 {comparison_direction = NE} : tensor<3xi1>
//> + %25 = stablehlo.constant dense<0> : tensor<i64>
//> + %26 = stablehlo.compare %22, %25 {comparison_direction = LT} : tensor<3xi1>
//> + %27 = stablehlo.constant dense<0> : tensor<i64>
//> + %28 = stablehlo.compare %16, %27 {comparison_direction = LT} : tensor<3xi1>
//> + %29 = stablehlo.compare %26, %28 {comparison_direction = NE} : tensor<3xi1>
//> and 50 more lines
