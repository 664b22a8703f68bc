// rule: shorten_shuffle

func.func @channel_shuffle(%x: tensor<1x2x5x6xf32>) -> tensor<1x2x5x6xf32> {
  %0 = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x2x5x6xf32>) -> tensor<1x6x2x5xf32>
  %1 = stablehlo.reshape %0 : (tensor<1x6x2x5xf32>) -> tensor<1x2x3x2x5xf32>
  %2 = stablehlo.transpose %1, dims = [0, 2, 1, 3, 4] : (tensor<1x2x3x2x5xf32>) -> tensor<1x3x2x2x5xf32>
  %3 = stablehlo.reshape %2 : (tensor<1x3x2x2x5xf32>) -> tensor<1x6x2x5xf32>
  %4 = stablehlo.transpose %3, dims = [0, 2, 3, 1] : (tensor<1x6x2x5xf32>) -> tensor<1x2x5x6xf32>
  return %4 : tensor<1x2x5x6xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [0, 3, 1, 2]} : tensor<1x6x2x5xf32>
//> - %2 = stablehlo.reshape %1 : tensor<1x2x3x2x5xf32>
//> - %3 = stablehlo.transpose %2 {permutation = [0, 2, 1, 3, 4]} : tensor<1x3x2x2x5xf32>
//> - %4 = stablehlo.reshape %3 : tensor<1x6x2x5xf32>
//> - %5 = stablehlo.transpose %4 {permutation = [0, 2, 3, 1]} : tensor<1x2x5x6xf32>
//> + %6 = stablehlo.reshape %0 : tensor<10x2x3xf32>
//> + %7 = stablehlo.transpose %6 {permutation = [0, 2, 1]} : tensor<10x3x2xf32>
//> + %5 = stablehlo.reshape %7 : tensor<1x2x5x6xf32>

func.func @symbolic_batch(%x: tensor<{b}x4x6xf32>) -> tensor<{b}x4x2x1x3xf32> {
  %0 = stablehlo.reshape %x : (tensor<{b}x4x6xf32>) -> tensor<{b}x4x2x3xf32>
  %1 = stablehlo.transpose %0, dims = [0, 2, 1, 3] : (tensor<{b}x4x2x3xf32>) -> tensor<{b}x2x4x3xf32>
  %2 = stablehlo.reshape %1 : (tensor<{b}x2x4x3xf32>) -> tensor<{b}x2x4x1x3xf32>
  %3 = stablehlo.transpose %2, dims = [0, 2, 1, 3, 4] : (tensor<{b}x2x4x1x3xf32>) -> tensor<{b}x4x2x1x3xf32>
  return %3 : tensor<{b}x4x2x1x3xf32>
}
//> - %1 = stablehlo.reshape %0 : tensor<{b}x4x2x3xf32>
//> - %2 = stablehlo.transpose %1 {permutation = [0, 2, 1, 3]} : tensor<{b}x2x4x3xf32>
//> - %3 = stablehlo.reshape %2 : tensor<{b}x2x4x1x3xf32>
//> - %4 = stablehlo.transpose %3 {permutation = [0, 2, 1, 3, 4]} : tensor<{b}x4x2x1x3xf32>
//> + %4 = stablehlo.reshape %0 : tensor<{b}x4x2x1x3xf32>

func.func @across_factors(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %2 : tensor<3x2xf32>
}
//> unchanged
