// rule: fuse_bias
// before: lower_fully_connected

func.func @per_column(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[-0.3, 0.8], [-1.0, -0.9]]> : tensor<2x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<[1.1, 0.6]> : tensor<2xf32>
  %y = stablehlo.add %d, %c : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
//> - %9 = stablehlo.constant dense<0.0> : tensor<2xf32>
//> - %2 = tfl.fully_connected %0, %6, %9 : tensor<2x2xf32>
//> - %3 = stablehlo.constant dense<[1.1, 0.6]> : tensor<2xf32>
//> - %4 = stablehlo.add %2, %3 : tensor<2x2xf32>
//> + %12 = stablehlo.constant dense<[1.1, 0.6]> : tensor<2xf32>
//> + %4 = tfl.fully_connected %0, %6, %12 : tensor<2x2xf32>

func.func @per_row(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[-0.9, -1.0], [-0.7, 0.5]]> : tensor<2x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<[[-0.5], [1.8]]> : tensor<2x1xf32>
  %y = stablehlo.add %d, %c : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
//> refused: the constant varies along more than the channels

func.func @second_reader(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %w = stablehlo.constant dense<[[1.3, 1.3], [-1.1, -0.3]]> : tensor<2x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<[0.8, 1.3]> : tensor<2xf32>
  %y = stablehlo.add %d, %c : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %y, %d : tensor<2x2xf32>, tensor<2x2xf32>
}
//> refused: the layer's result has other users

func.func @rounding_trick(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[-1.1, 0.5], [-1.3, -0.6]]> : tensor<2x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<12582912.0> : tensor<f32>
  %a = stablehlo.add %d, %c : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  %y = stablehlo.subtract %a, %c : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
//> refused: so large a constant may be there to round
