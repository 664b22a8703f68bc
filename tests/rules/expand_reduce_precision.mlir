// rule: expand_reduce_precision

func.func @to_half(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c = stablehlo.constant dense<[1.0, 1.0e-6, 1.0e6, 30.0]> : tensor<4xf32>
  %a = stablehlo.multiply %x, %c : tensor<4xf32>
  %y = stablehlo.reduce_precision %a, format = e5m10 : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %3 = stablehlo.reduce_precision %2 {exponent_bits = 5, mantissa_bits = 10} : tensor<4xf32>
//> + %4 = stablehlo.bitcast_convert %2 : tensor<4xi32>
//> + %5 = stablehlo.constant dense<4095> : tensor<i32>
//> + %6 = stablehlo.add %4, %5 : tensor<4xi32>
//> + %7 = stablehlo.constant dense<13> : tensor<i32>
//> + %8 = stablehlo.shift_right_arithmetic %4, %7 : tensor<4xi32>
//> + %9 = stablehlo.constant dense<1> : tensor<i32>
//> + %10 = stablehlo.and %8, %9 : tensor<4xi32>
//> + %11 = stablehlo.add %6, %10 : tensor<4xi32>
//> + %12 = stablehlo.constant dense<-8192> : tensor<i32>
//> + %13 = stablehlo.and %11, %12 : tensor<4xi32>
//> + %14 = stablehlo.constant dense<2139095040> : tensor<i32>
//> + %15 = stablehlo.and %13, %14 : tensor<4xi32>
//> + %16 = stablehlo.constant dense<-2147483648> : tensor<i32>
//> + %17 = stablehlo.and %13, %16 : tensor<4xi32>
//> + %18 = stablehlo.constant dense<1191182336> : tensor<i32>
//> and 8 more lines
