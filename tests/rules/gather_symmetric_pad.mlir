// rule: gather_symmetric_pad

func.func @symmetric(%x: tensor<3x2xf32>) -> tensor<6x2xf32> {
  %0 = stablehlo.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xi32>
  %1 = tfl.mirror_pad %x, %0 {mode = SYMMETRIC} : tensor<6x2xf32>
  return %1 : tensor<6x2xf32>
}
//> - %1 = stablehlo.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xi32>
//> - %2 = tfl.mirror_pad %0, %1 {mode = SYMMETRIC} : tensor<6x2xf32>
//> + %3 = stablehlo.constant dense<[0, 0, 1, 2, 2, 1]> : tensor<6xi32>
//> + %2 = tfl.gather %0, %3 {axis = 0, batch_dims = 0} : tensor<6x2xf32>

func.func @reflected(%x: tensor<3x2xf32>) -> tensor<6x2xf32> {
  %0 = stablehlo.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xi32>
  %1 = tfl.mirror_pad %x, %0 {mode = REFLECT} : tensor<6x2xf32>
  return %1 : tensor<6x2xf32>
}
//> unchanged
