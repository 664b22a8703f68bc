// rule: expand_integer_unary

func.func @sign(%x: tensor<4xi64>) -> tensor<4xi64> {
  %y = stablehlo.sign %x : tensor<4xi64>
  return %y : tensor<4xi64>
}
//> - %1 = stablehlo.sign %0 : tensor<4xi64>
//> + %2 = stablehlo.constant dense<1> : tensor<i64>
//> + %3 = stablehlo.minimum %0, %2 : tensor<4xi64>
//> + %4 = stablehlo.constant dense<-1> : tensor<i64>
//> + %1 = stablehlo.maximum %3, %4 : tensor<4xi64>

func.func @complement(%x: tensor<4xui16>) -> tensor<4xui16> {
  %y = stablehlo.not %x : tensor<4xui16>
  return %y : tensor<4xui16>
}
//> - %1 = stablehlo.not %0 : tensor<4xui16>
//> + %2 = stablehlo.constant dense<65535> : tensor<ui16>
//> + %1 = stablehlo.subtract %2, %0 : tensor<4xui16>
