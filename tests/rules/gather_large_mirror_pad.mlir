// rule: gather_large_mirror_pad

func.func @large(%x: tensor<5x1000xf32>) -> tensor<8x1000xf32> {
  %0 = stablehlo.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xi32>
  %1 = tfl.mirror_pad %x, %0 {mode = REFLECT} : tensor<8x1000xf32>
  return %1 : tensor<8x1000xf32>
}
//> - %1 = stablehlo.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xi32>
//> - %2 = tfl.mirror_pad %0, %1 {mode = REFLECT} : tensor<8x1000xf32>
//> + %3 = stablehlo.constant dense<[1, 0, 1, 2, 3, 4, 3, 2]> : tensor<8xi32>
//> + %2 = tfl.gather %0, %3 {axis = 0, batch_dims = 0} : tensor<8x1000xf32>

func.func @small(%x: tensor<5x10xf32>) -> tensor<8x10xf32> {
  %0 = stablehlo.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xi32>
  %1 = tfl.mirror_pad %x, %0 {mode = REFLECT} : tensor<8x10xf32>
  return %1 : tensor<8x10xf32>
}
//> unchanged
