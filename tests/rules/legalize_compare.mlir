// rule: legalize_compare

func.func @bytes_are_widened(%a: tensor<4xui8>, %b: tensor<4xui8>) -> tensor<4xi1> {
  %y = stablehlo.compare LT, %a, %b : (tensor<4xui8>, tensor<4xui8>) -> tensor<4xi1>
  return %y : tensor<4xi1>
}
//> - %2 = stablehlo.compare %0, %1 {comparison_direction = LT} : tensor<4xi1>
//> + %3 = stablehlo.convert %0 : tensor<4xi32>
//> + %4 = stablehlo.convert %1 : tensor<4xi32>
//> + %2 = tfl.less %3, %4 : tensor<4xi1>
