// rule: lower_onnx_arithmetic

func.func @mod_takes_the_divisors_sign(%x: tensor<2xi32>) -> tensor<2xi32> {
  %c = stablehlo.constant dense<[3, -3]> : tensor<2xi32>
  %y = onnx.Mod %x, %c {opset = 20} : tensor<2xi32>
  return %y : tensor<2xi32>
}
//> - %2 = onnx.Mod %0, %1 {opset = 20} : tensor<2xi32>
//> + %3 = stablehlo.remainder %0, %1 : tensor<2xi32>
//> + %4 = stablehlo.constant dense<0> : tensor<i32>
//> + %5 = stablehlo.compare %3, %4 {comparison_direction = NE} : tensor<2xi1>
//> + %6 = stablehlo.constant dense<0> : tensor<i32>
//> + %7 = stablehlo.compare %3, %6 {comparison_direction = LT} : tensor<2xi1>
//> + %10 = stablehlo.constant dense<[false, true]> : tensor<2xi1>
//> + %11 = stablehlo.compare %7, %10 {comparison_direction = NE} : tensor<2xi1>
//> + %12 = stablehlo.and %5, %11 : tensor<2xi1>
//> + %13 = stablehlo.add %3, %1 : tensor<2xi32>
//> + %2 = stablehlo.select %12, %13, %3 : tensor<2xi32>
