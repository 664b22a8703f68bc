// rule: split_gpu_transpose

func.func @windows(%x: tensor<1x2x3x2x3x4xf32>) -> tensor<1x2x2x3x3x4xf32> {
  %0 = stablehlo.transpose %x, dims = [0, 1, 3, 2, 4, 5] : (tensor<1x2x3x2x3x4xf32>) -> tensor<1x2x2x3x3x4xf32>
  return %0 : tensor<1x2x2x3x3x4xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [0, 1, 3, 2, 4, 5]} : tensor<1x2x2x3x3x4xf32>
//> + %2 = stablehlo.reshape %0 : tensor<2x3x2x12xf32>
//> + %3 = stablehlo.transpose %2 {permutation = [0, 2, 1, 3]} : tensor<2x2x3x12xf32>
//> + %1 = stablehlo.reshape %3 : tensor<1x2x2x3x3x4xf32>

func.func @reversed(%x: tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32> {
  %0 = stablehlo.transpose %x, dims = [4, 3, 2, 1, 0] : (tensor<2x3x2x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return %0 : tensor<2x3x2x3x2xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [4, 3, 2, 1, 0]} : tensor<2x3x2x3x2xf32>
//> + %2 = stablehlo.reshape %0 : tensor<1x36x2x1xf32>
//> + %3 = stablehlo.transpose %2 {permutation = [0, 2, 1, 3]} : tensor<1x2x36x1xf32>
//> + %4 = stablehlo.reshape %3 : tensor<2x12x3x1xf32>
//> + %5 = stablehlo.transpose %4 {permutation = [0, 2, 1, 3]} : tensor<2x3x12x1xf32>
//> + %6 = stablehlo.reshape %5 : tensor<6x6x2x1xf32>
//> + %7 = stablehlo.transpose %6 {permutation = [0, 2, 1, 3]} : tensor<6x2x6x1xf32>
//> + %8 = stablehlo.reshape %7 : tensor<12x2x3x1xf32>
//> + %9 = stablehlo.transpose %8 {permutation = [0, 2, 1, 3]} : tensor<12x3x2x1xf32>
//> + %1 = stablehlo.reshape %9 : tensor<2x3x2x3x2xf32>
