// rule: legalize_binary

func.func @bytes_are_widened(%a: tensor<4xi8>, %b: tensor<4xi8>) -> tensor<4xi8> {
  %y = stablehlo.multiply %a, %b : tensor<4xi8>
  return %y : tensor<4xi8>
}
//> - %2 = stablehlo.multiply %0, %1 : tensor<4xi8>
//> + %3 = stablehlo.convert %0 : tensor<4xi32>
//> + %4 = stablehlo.convert %1 : tensor<4xi32>
//> + %5 = tfl.mul %3, %4 : tensor<4xi32>
//> + %2 = stablehlo.convert %5 : tensor<4xi8>

func.func @unsigned_maximum(%a: tensor<4xui32>) -> tensor<4xui32> {
  %b = stablehlo.constant dense<[0, 2, 2147483648, 4294967295]> : tensor<4xui32>
  %y = stablehlo.maximum %a, %b : tensor<4xui32>
  return %y : tensor<4xui32>
}
//> - %1 = stablehlo.constant dense<[0, 2, 2147483648, 4294967295]> : tensor<4xui32>
//> - %2 = stablehlo.maximum %0, %1 : tensor<4xui32>
//> + %3 = stablehlo.convert %0 : tensor<4xi64>
//> + %5 = stablehlo.constant dense<[0, 2, 2147483648, 4294967295]> : tensor<4xi64>
//> + %6 = tfl.maximum %3, %5 : tensor<4xi64>
//> + %2 = stablehlo.convert %6 : tensor<4xui32>

func.func @double(%a: tensor<4xf64>) -> tensor<4xf64> {
  %y = stablehlo.add %a, %a : tensor<4xf64>
  return %y : tensor<4xf64>
}
//> refused: LiteRT's ADD does not compute f64 correctly
//> not converted: cannot convert `stablehlo.add`: LiteRT does not compute in f64

func.func @zero_factor_keeps_its_shape(%x: tensor<2x3xf32>, %b: tensor<3xf32>) -> tensor<2x3xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %m = stablehlo.multiply %x, %z : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %y = stablehlo.maximum %m, %b : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %3 = stablehlo.multiply %0, %2 : tensor<2x3xf32>
//> + %5 = stablehlo.bitcast_convert %0 : tensor<2x3xi32>
//> + %6 = stablehlo.constant dense<0> : tensor<i32>
//> + %7 = stablehlo.compare %5, %6 {comparison_direction = LT} : tensor<2x3xi1>
//> + %9 = stablehlo.constant dense<-0.0> : tensor<f32>
//> + %3 = stablehlo.select %7, %9, %2 : tensor<2x3xf32>
//> - %4 = stablehlo.maximum %3, %1 : tensor<2x3xf32>
//> + %4 = tfl.maximum %3, %1 : tensor<2x3xf32>
