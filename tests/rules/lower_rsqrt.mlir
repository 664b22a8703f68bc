// rule: lower_rsqrt

func.func @variance(%x: tensor<3xf32>) -> tensor<3xf32> {
  %s = stablehlo.multiply %x, %x : tensor<3xf32>
  %e = stablehlo.constant dense<1.0e-5> : tensor<3xf32>
  %a = stablehlo.add %s, %e : tensor<3xf32>
  %y = stablehlo.rsqrt %a : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %4 = stablehlo.rsqrt %3 : tensor<3xf32>
//> + %4 = tfl.rsqrt %3 : tensor<3xf32>

func.func @maybe_zero(%x: tensor<3xf32>) -> tensor<3xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<3xf32>
  %a = stablehlo.maximum %x, %z : tensor<3xf32>
  %y = stablehlo.rsqrt %a : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> refused: the operand may be 0, for which XNNPACK gives NaN
