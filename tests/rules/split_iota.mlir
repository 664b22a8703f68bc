// rule: split_iota

func.func @rows(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %i = stablehlo.iota dim = 0 : tensor<2x3xi32>
  %y = stablehlo.add %x, %i : tensor<2x3xi32>
  return %y : tensor<2x3xi32>
}
//> - %1 = stablehlo.iota {iota_dimension = 0} : tensor<2x3xi32>
//> + %4 = stablehlo.constant dense<[0, 1]> : tensor<2xi32>
//> + %1 = stablehlo.broadcast_in_dim %4 {broadcast_dimensions = [0]} : tensor<2x3xi32>
