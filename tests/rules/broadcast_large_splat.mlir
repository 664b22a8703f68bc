// rule: broadcast_large_splat

func.func @zeros(%x: tensor<1xf32>) -> tensor<100001xf32> {
  %c = stablehlo.constant dense<0.0> : tensor<100000xf32>
  %y = tfl.concatenation %x, %c {axis = 0} : tensor<100001xf32>
  return %y : tensor<100001xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<100000xf32>
//> + %3 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %4 = stablehlo.constant dense<100000> : tensor<1xi32>
//> + %1 = tfl.broadcast_to %3, %4 : tensor<100000xf32>
