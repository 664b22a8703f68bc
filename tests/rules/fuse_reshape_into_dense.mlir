// rule: fuse_reshape_into_dense
// before: lower_fully_connected

func.func @tokens(%x: tensor<2x3x2xf32>) -> tensor<2x3x2xf32> {
  %w = stablehlo.constant dense<[[-1.6, 0.7], [-1.3, 1.1]]> : tensor<2x2xf32>
  %r = stablehlo.reshape %x : (tensor<2x3x2xf32>) -> tensor<6x2xf32>
  %d = stablehlo.dot_general %r, %w, contracting_dims = [1] x [0] : (tensor<6x2xf32>, tensor<2x2xf32>) -> tensor<6x2xf32>
  %y = stablehlo.reshape %d : (tensor<6x2xf32>) -> tensor<2x3x2xf32>
  return %y : tensor<2x3x2xf32>
}
//> - %2 = stablehlo.reshape %0 : tensor<6x2xf32>
//> - %3 = tfl.fully_connected %2, %6, %9 : tensor<6x2xf32>
//> + %11 = tfl.fully_connected %0, %6, %9 {keep_num_dims = true} : tensor<2x3x2xf32>
//> + %3 = stablehlo.reshape %11 : tensor<6x2xf32>
