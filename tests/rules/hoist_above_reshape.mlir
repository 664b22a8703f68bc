// rule: hoist_above_reshape
// before: lower_fully_connected

func.func @split_heads(%x: tensor<3x2xf32>) -> tensor<3x2x2xf32> {
  %w = stablehlo.constant dense<[[-1.9, 0.9, 0.1, 1.0], [0.5, 0.8, 0.1, -0.8]]> : tensor<2x4xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<3x2xf32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  %r = stablehlo.reshape %d : (tensor<3x4xf32>) -> tensor<3x2x2xf32>
  %c = stablehlo.constant dense<[[0.2, -0.8], [-1.6, 0.3]]> : tensor<2x2xf32>
  %y = stablehlo.add %r, %c : (tensor<3x2x2xf32>, tensor<2x2xf32>) -> tensor<3x2x2xf32>
  return %y : tensor<3x2x2xf32>
}
//> - %3 = stablehlo.reshape %2 : tensor<3x2x2xf32>
//> - %4 = stablehlo.constant dense<[[0.2, -0.8], [-1.6, 0.3]]> : tensor<2x2xf32>
//> - %5 = stablehlo.add %3, %4 : tensor<3x2x2xf32>
//> + %13 = stablehlo.constant dense<[0.2, -0.8, -1.6, 0.3]> : tensor<4xf32>
//> + %14 = stablehlo.add %2, %13 : tensor<3x4xf32>
//> + %5 = stablehlo.reshape %14 : tensor<3x2x2xf32>

func.func @across_rows_stays(%x: tensor<3x2xf32>) -> tensor<4x3xf32> {
  %w = stablehlo.constant dense<[[0.4, -1.6, 1.4, -0.8], [-2.0, 1.5, 0.4, 1.7]]> : tensor<2x4xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<3x2xf32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  %r = stablehlo.reshape %d : (tensor<3x4xf32>) -> tensor<4x3xf32>
  %c = stablehlo.constant dense<[-1.8, -1.3, -1.3]> : tensor<3xf32>
  %y = stablehlo.add %r, %c : (tensor<4x3xf32>, tensor<3xf32>) -> tensor<4x3xf32>
  return %y : tensor<4x3xf32>
}
//> unchanged
