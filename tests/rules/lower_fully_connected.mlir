// rule: lower_fully_connected

func.func @two_summed_axes(%x: tensor<2x3x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[[0.8, 2.0, -1.3], [0.6, 1.2, -2.0]], [[0.1, 1.1, -0.6], [-1.6, -1.8, 2.0]]]> : tensor<2x2x3xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [2, 1] x [0, 2] : (tensor<2x3x2xf32>, tensor<2x2x3xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
//> - %1 = stablehlo.constant dense<[[[0.8, 2.0, -1.3], [0.6, 1.2, -2.0]], [[0.1, 1.1, -0.6], [-1.6, -1.8, 2.0]]]> : tensor<2x2x3xf32>
//> - %2 = stablehlo.dot_general %0, %1 {lhs_contracting_dimensions = [2, 1], rhs_contracting_dimensions = [0, 2]} : tensor<2x2xf32>
//> + %6 = stablehlo.constant dense<[[0.8, 0.1, 2.0, 1.1, -1.3, -0.6], [0.6, -1.6, 1.2, -1.8, -2.0, 2.0]]> : tensor<2x6xf32>
//> + %7 = stablehlo.reshape %0 : tensor<2x6xf32>
//> + %10 = stablehlo.constant dense<0.0> : tensor<2xf32>
//> + %2 = tfl.fully_connected %7, %6, %10 : tensor<2x2xf32>

func.func @constant_on_the_left(%x: tensor<4x3x5xf32>) -> tensor<2x4x5xf32> {
  %w = stablehlo.constant dense<[[-0.4, 1.3, 0.8], [-0.7, 0.9, 0.5]]> : tensor<2x3xf32>
  %y = stablehlo.dot_general %w, %x, contracting_dims = [1] x [1] : (tensor<2x3xf32>, tensor<4x3x5xf32>) -> tensor<2x4x5xf32>
  return %y : tensor<2x4x5xf32>
}
//> - %2 = stablehlo.dot_general %1, %0 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]} : tensor<2x4x5xf32>
//> + %3 = stablehlo.transpose %0 {permutation = [0, 2, 1]} : tensor<4x5x3xf32>
//> + %6 = stablehlo.constant dense<0.0> : tensor<2xf32>
//> + %7 = tfl.fully_connected %3, %1, %6 {keep_num_dims = true} : tensor<4x5x2xf32>
//> + %2 = stablehlo.transpose %7 {permutation = [2, 0, 1]} : tensor<2x4x5xf32>
