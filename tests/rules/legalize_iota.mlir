// rule: legalize_iota

func.func @symbolic(%x: tensor<{n}xf32>) -> tensor<{n}xf32> {
  %i = stablehlo.iota dim = 0 : tensor<{n}xf32>
  %y = stablehlo.add %x, %i : tensor<{n}xf32>
  return %y : tensor<{n}xf32>
}
//> - %1 = stablehlo.iota {iota_dimension = 0} : tensor<{n}xf32>
//> + %3 = stablehlo.constant dense<0> : tensor<i32>
//> + %4 = layer.sizes {sizes = [#dim<n>]} : tensor<i32>
//> + %5 = stablehlo.constant dense<1> : tensor<i32>
//> + %6 = tfl.range %3, %4, %5 : tensor<{n}xi32>
//> + %1 = stablehlo.convert %6 : tensor<{n}xf32>
