// rule: defer_transpose_reduce

func.func @kept_axes_stay_permuted(%x: tensor<2x3x4x5xf32>) -> tensor<5x2x3xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %t = stablehlo.transpose %x, dims = [3, 0, 2, 1] : (tensor<2x3x4x5xf32>) -> tensor<5x2x4x3xf32>
  %y = stablehlo.reduce(%t init: %z) applies stablehlo.add across dimensions = [2] : (tensor<5x2x4x3xf32>, tensor<f32>) -> tensor<5x2x3xf32>
  return %y : tensor<5x2x3xf32>
}
//> - %2 = stablehlo.transpose %0 {permutation = [3, 0, 2, 1]} : tensor<5x2x4x3xf32>
//> - %6 = stablehlo.reduce %2, %1 applies stablehlo.add {dimensions = [2]} : tensor<5x2x3xf32>
//> + %7 = stablehlo.reduce %0, %1 applies stablehlo.add {dimensions = [2]} : tensor<2x3x5xf32>
//> + %6 = stablehlo.transpose %7 {permutation = [2, 0, 1]} : tensor<5x2x3xf32>
