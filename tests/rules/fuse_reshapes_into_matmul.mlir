// rule: fuse_reshapes_into_matmul

func.func @heads(%a: tensor<2x3x4x5xf32>, %b: tensor<2x3x5x2xf32>) -> tensor<6x4x2xf32> {
  %l = stablehlo.reshape %a : (tensor<2x3x4x5xf32>) -> tensor<6x4x5xf32>
  %r = stablehlo.reshape %b : (tensor<2x3x5x2xf32>) -> tensor<6x5x2xf32>
  %y = tfl.batch_matmul %l, %r : tensor<6x4x2xf32>
  return %y : tensor<6x4x2xf32>
}
//> - %2 = stablehlo.reshape %0 : tensor<6x4x5xf32>
//> - %3 = stablehlo.reshape %1 : tensor<6x5x2xf32>
//> - %4 = tfl.batch_matmul %2, %3 : tensor<6x4x2xf32>
//> + %5 = tfl.batch_matmul %0, %1 : tensor<2x3x4x2xf32>
//> + %4 = stablehlo.reshape %5 : tensor<6x4x2xf32>
