// rule: expand_bit_count

func.func @ones(%x: tensor<4xi8>) -> tensor<4xi8> {
  %n = stablehlo.negate %x : tensor<4xi8>
  %y = stablehlo.popcnt %n : tensor<4xi8>
  return %y : tensor<4xi8>
}
//> - %2 = stablehlo.popcnt %1 : tensor<4xi8>
//> + %3 = stablehlo.constant dense<85> : tensor<i8>
//> + %4 = stablehlo.and %1, %3 : tensor<4xi8>
//> + %5 = stablehlo.constant dense<1> : tensor<i8>
//> + %6 = stablehlo.shift_right_logical %1, %5 : tensor<4xi8>
//> + %7 = stablehlo.constant dense<85> : tensor<i8>
//> + %8 = stablehlo.and %6, %7 : tensor<4xi8>
//> + %9 = stablehlo.add %4, %8 : tensor<4xi8>
//> + %10 = stablehlo.constant dense<51> : tensor<i8>
//> + %11 = stablehlo.and %9, %10 : tensor<4xi8>
//> + %12 = stablehlo.constant dense<2> : tensor<i8>
//> + %13 = stablehlo.shift_right_logical %9, %12 : tensor<4xi8>
//> + %14 = stablehlo.constant dense<51> : tensor<i8>
//> + %15 = stablehlo.and %13, %14 : tensor<4xi8>
//> + %16 = stablehlo.add %11, %15 : tensor<4xi8>
//> + %17 = stablehlo.constant dense<15> : tensor<i8>
//> and 6 more lines

func.func @leading_zeros(%x: tensor<4xi64>) -> tensor<4xi64> {
  %y = stablehlo.count_leading_zeros %x : tensor<4xi64>
  return %y : tensor<4xi64>
}
//> - %1 = stablehlo.count_leading_zeros %0 : tensor<4xi64>
//> + %2 = stablehlo.constant dense<1> : tensor<i64>
//> + %3 = stablehlo.shift_right_logical %0, %2 : tensor<4xi64>
//> + %4 = stablehlo.or %0, %3 : tensor<4xi64>
//> + %5 = stablehlo.constant dense<2> : tensor<i64>
//> + %6 = stablehlo.shift_right_logical %4, %5 : tensor<4xi64>
//> + %7 = stablehlo.or %4, %6 : tensor<4xi64>
//> + %8 = stablehlo.constant dense<4> : tensor<i64>
//> + %9 = stablehlo.shift_right_logical %7, %8 : tensor<4xi64>
//> + %10 = stablehlo.or %7, %9 : tensor<4xi64>
//> + %11 = stablehlo.constant dense<8> : tensor<i64>
//> + %12 = stablehlo.shift_right_logical %10, %11 : tensor<4xi64>
//> + %13 = stablehlo.or %10, %12 : tensor<4xi64>
//> + %14 = stablehlo.constant dense<16> : tensor<i64>
//> + %15 = stablehlo.shift_right_logical %13, %14 : tensor<4xi64>
//> + %16 = stablehlo.or %13, %15 : tensor<4xi64>
//> and 46 more lines
