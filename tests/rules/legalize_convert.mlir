// rule: legalize_convert

func.func @saturates(%x: tensor<4xf32>) -> tensor<4xi8> {
  %c = stablehlo.constant dense<300.0> : tensor<4xf32>
  %a = stablehlo.multiply %x, %c : tensor<4xf32>
  %y = stablehlo.convert %a : (tensor<4xf32>) -> tensor<4xi8>
  return %y : tensor<4xi8>
}
//> - %3 = stablehlo.convert %2 : tensor<4xi8>
//> + %3 = tfl.cast %2 : tensor<4xi8>

func.func @bytes_of_a_float(%x: tensor<2xf32>) -> tensor<2x4xui8> {
  %y = stablehlo.bitcast_convert %x : (tensor<2xf32>) -> tensor<2x4xui8>
  return %y : tensor<2x4xui8>
}
//> - %1 = stablehlo.bitcast_convert %0 : tensor<2x4xui8>
//> + %1 = tfl.bitcast %0 : tensor<2x4xui8>
