// rule: narrow_long_integers

func.func @positions(%x: tensor<4xi8>) -> tensor<4xi1> {
  %0 = stablehlo.convert %x : (tensor<4xi8>) -> tensor<4xi64>
  %1 = stablehlo.constant dense<100> : tensor<i64>
  %2 = stablehlo.add %0, %1 : (tensor<4xi64>, tensor<i64>) -> tensor<4xi64>
  %3 = stablehlo.constant dense<103> : tensor<i64>
  %4 = stablehlo.compare LT, %2, %3 : (tensor<4xi64>, tensor<i64>) -> tensor<4xi1>
  return %4 : tensor<4xi1>
}
//> - %2 = stablehlo.constant dense<100> : tensor<i64>
//> - %3 = stablehlo.add %1, %2 : tensor<4xi64>
//> + %6 = stablehlo.convert %1 : tensor<4xi32>
//> + %8 = stablehlo.constant dense<100> : tensor<i32>
//> + %9 = stablehlo.add %6, %8 : tensor<4xi32>
//> + %3 = stablehlo.convert %9 : tensor<4xi64>
//> - %4 = stablehlo.constant dense<103> : tensor<i64>
//> - %5 = stablehlo.compare %3, %4 {comparison_direction = LT} : tensor<4xi1>
//> + %11 = stablehlo.convert %3 : tensor<4xi32>
//> + %13 = stablehlo.constant dense<103> : tensor<i32>
//> + %5 = stablehlo.compare %11, %13 {comparison_direction = LT} : tensor<4xi1>

func.func @unknown(%x: tensor<4xi64>) -> tensor<4xi64> {
  %0 = stablehlo.constant dense<100> : tensor<i64>
  %1 = stablehlo.add %x, %0 : (tensor<4xi64>, tensor<i64>) -> tensor<4xi64>
  return %1 : tensor<4xi64>
}
//> unchanged
