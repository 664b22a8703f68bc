// rule: expand_bitwise

func.func @or(%a: tensor<4xui8>, %b: tensor<4xui8>) -> tensor<4xui8> {
  %y = stablehlo.or %a, %b : tensor<4xui8>
  return %y : tensor<4xui8>
}
//> - %2 = stablehlo.or %0, %1 : tensor<4xui8>
//> + %3 = stablehlo.add %0, %1 : tensor<4xui8>
//> + %4 = stablehlo.and %0, %1 : tensor<4xui8>
//> + %2 = stablehlo.subtract %3, %4 : tensor<4xui8>

func.func @long_xor(%a: tensor<4xi64>, %b: tensor<4xi64>) -> tensor<4xi64> {
  %y = stablehlo.xor %a, %b : tensor<4xi64>
  return %y : tensor<4xi64>
}
//> - %2 = stablehlo.xor %0, %1 : tensor<4xi64>
//> + %3 = stablehlo.add %0, %1 : tensor<4xi64>
//> + %4 = stablehlo.and %0, %1 : tensor<4xi64>
//> + %5 = stablehlo.subtract %3, %4 : tensor<4xi64>
//> + %6 = stablehlo.and %0, %1 : tensor<4xi64>
//> + %2 = stablehlo.subtract %5, %6 : tensor<4xi64>
