// rule: expand_next_after

func.func @both_ways(%x: tensor<4xf32>) -> tensor<4xi32> {
  %c = stablehlo.constant dense<[9.0, -9.0, 0.0, 1.0]> : tensor<4xf32>
  %n = chlo.next_after %x, %c : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  %y = stablehlo.bitcast_convert %n : (tensor<4xf32>) -> tensor<4xi32>
  return %y : tensor<4xi32>
}
//> - %1 = stablehlo.constant dense<[9.0, -9.0, 0.0, 1.0]> : tensor<4xf32>
//> - %2 = chlo.next_after %0, %1 : tensor<4xf32>
//> + %4 = stablehlo.bitcast_convert %0 : tensor<4xi32>
//> + %6 = stablehlo.constant dense<[1091567616, -1055916032, 0, 1065353216]> : tensor<4xi32>
//> + %7 = stablehlo.constant dense<-2147483648> : tensor<i32>
//> + %8 = stablehlo.constant dense<0> : tensor<i32>
//> + %9 = stablehlo.compare %4, %8 {comparison_direction = LT} : tensor<4xi1>
//> + %10 = stablehlo.subtract %7, %4 : tensor<4xi32>
//> + %11 = stablehlo.select %9, %10, %4 : tensor<4xi32>
//> + %18 = stablehlo.constant dense<[1091567616, -1091567616, 0, 1065353216]> : tensor<4xi32>
//> + %19 = stablehlo.compare %11, %18 {comparison_direction = LT} : tensor<4xi1>
//> + %20 = stablehlo.constant dense<0> : tensor<i32>
//> + %21 = stablehlo.compare %4, %20 {comparison_direction = GE} : tensor<4xi1>
//> + %22 = stablehlo.compare %19, %21 {comparison_direction = EQ} : tensor<4xi1>
//> + %23 = stablehlo.constant dense<1> : tensor<i32>
//> + %24 = stablehlo.constant dense<-1> : tensor<i32>
//> and 9 more lines
