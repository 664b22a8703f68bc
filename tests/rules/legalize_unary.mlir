// rule: legalize_unary

func.func @unsigned_negation(%x: tensor<4xui8>) -> tensor<4xui8> {
  %y = stablehlo.negate %x : tensor<4xui8>
  return %y : tensor<4xui8>
}
//> - %1 = stablehlo.negate %0 : tensor<4xui8>
//> + %2 = stablehlo.convert %0 : tensor<4xi32>
//> + %3 = tfl.neg %2 : tensor<4xi32>
//> + %1 = stablehlo.convert %3 : tensor<4xui8>
