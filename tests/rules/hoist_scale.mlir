// rule: hoist_scale

func.func @through_heads(%x: tensor<3x2xf32>, %y: tensor<2x3x2xf32>) -> tensor<2x3x3xf32> {
  %0 = stablehlo.constant dense<[[0.3, 1.7], [0.4, 1.1], [1.4, 1.1], [-1.3, -0.9]]> : tensor<4x2xf32>
  %1 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
  %2 = tfl.fully_connected %x, %0, %1 : tensor<3x4xf32>
  %3 = stablehlo.reshape %2 : (tensor<3x4xf32>) -> tensor<3x2x2xf32>
  %4 = stablehlo.transpose %3, dims = [1, 0, 2] : (tensor<3x2x2xf32>) -> tensor<2x3x2xf32>
  %5 = tfl.batch_matmul %4, %y {adj_y = true} : tensor<2x3x3xf32>
  %6 = stablehlo.constant dense<3.0> : tensor<f32>
  %7 = stablehlo.divide %5, %6 : (tensor<2x3x3xf32>, tensor<f32>) -> tensor<2x3x3xf32>
  return %7 : tensor<2x3x3xf32>
}
//> - %5 = stablehlo.reshape %4 : tensor<3x2x2xf32>
//> - %6 = stablehlo.transpose %5 {permutation = [1, 0, 2]} : tensor<2x3x2xf32>
//> - %7 = tfl.batch_matmul %6, %1 {adj_y = true} : tensor<2x3x3xf32>
//> - %8 = stablehlo.constant dense<3.0> : tensor<f32>
//> - %9 = stablehlo.divide %7, %8 : tensor<2x3x3xf32>
//> + %10 = stablehlo.constant dense<3.0> : tensor<f32>
//> + %11 = stablehlo.divide %4, %10 : tensor<3x4xf32>
//> + %12 = stablehlo.reshape %11 : tensor<3x2x2xf32>
//> + %13 = stablehlo.transpose %12 {permutation = [1, 0, 2]} : tensor<2x3x2xf32>
//> + %9 = tfl.batch_matmul %13, %1 {adj_y = true} : tensor<2x3x3xf32>

func.func @part_of_a_layer(%x: tensor<1x3x2xf32>) -> tensor<1x3x3xf32> {
  %0 = stablehlo.constant dense<[[0.3, 1.7], [0.4, 1.1], [1.4, 1.1], [-1.3, -0.9]]> : tensor<4x2xf32>
  %1 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
  %2 = tfl.fully_connected %x, %0, %1 {keep_num_dims = true} : tensor<1x3x4xf32>
  %3 = stablehlo.slice %2 [0:1, 0:3, 0:2] : (tensor<1x3x4xf32>) -> tensor<1x3x2xf32>
  %4 = stablehlo.slice %2 [0:1, 0:3, 2:4] : (tensor<1x3x4xf32>) -> tensor<1x3x2xf32>
  %5 = tfl.batch_matmul %3, %4 {adj_y = true} : tensor<1x3x3xf32>
  %6 = stablehlo.constant dense<0.3> : tensor<f32>
  %7 = stablehlo.multiply %5, %6 : (tensor<1x3x3xf32>, tensor<f32>) -> tensor<1x3x3xf32>
  return %7 : tensor<1x3x3xf32>
}
//> - %4 = stablehlo.slice %3 {start_indices = [0, 0, 0], limit_indices = [1, 3, 2], strides = [1, 1, 1]} : tensor<1x3x2xf32>
//> - %5 = stablehlo.slice %3 {start_indices = [0, 0, 2], limit_indices = [1, 3, 4], strides = [1, 1, 1]} : tensor<1x3x2xf32>
//> - %6 = tfl.batch_matmul %4, %5 {adj_y = true} : tensor<1x3x3xf32>
//> - %7 = stablehlo.constant dense<0.3> : tensor<f32>
//> - %8 = stablehlo.multiply %6, %7 : tensor<1x3x3xf32>
//> + %10 = stablehlo.constant dense<[0.3, 0.3, 1.0, 1.0]> : tensor<4xf32>
//> + %11 = stablehlo.multiply %3, %10 : tensor<1x3x4xf32>
//> + %5 = stablehlo.slice %11 {start_indices = [0, 0, 2], limit_indices = [1, 3, 4], strides = [1, 1, 1]} : tensor<1x3x2xf32>
//> + %13 = stablehlo.slice %11 {start_indices = [0, 0, 0], limit_indices = [1, 3, 2], strides = [1, 1, 1]} : tensor<1x3x2xf32>
//> + %8 = tfl.batch_matmul %13, %5 {adj_y = true} : tensor<1x3x3xf32>

func.func @part_after_a_transpose(%x: tensor<3x2xf32>) -> (tensor<1x2x3x2xf32>, tensor<1x2x3x2xf32>) {
  %0 = stablehlo.constant dense<[[0.2, 1.2], [2.0, -2.0], [1.4, 2.0], [0.1, 1.8], [0.1, -0.8], [-1.6, 0.5], [-1.7, -0.7], [1.2, 1.9]]> : tensor<8x2xf32>
  %1 = stablehlo.constant dense<[0.2, 1.7, 0.7, -0.5, 0.9, 1.1, 1.7, 1.5]> : tensor<8xf32>
  %2 = tfl.fully_connected %x, %0, %1 : tensor<3x8xf32>
  %3 = stablehlo.reshape %2 : (tensor<3x8xf32>) -> tensor<3x2x2x2xf32>
  %4 = stablehlo.transpose %3, dims = [1, 2, 0, 3] : (tensor<3x2x2x2xf32>) -> tensor<2x2x3x2xf32>
  %5 = stablehlo.slice %4 [0:1, 0:2, 0:3, 0:2] : (tensor<2x2x3x2xf32>) -> tensor<1x2x3x2xf32>
  %6 = stablehlo.slice %4 [1:2, 0:2, 0:3, 0:2] : (tensor<2x2x3x2xf32>) -> tensor<1x2x3x2xf32>
  %7 = stablehlo.constant dense<0.3> : tensor<f32>
  %8 = stablehlo.multiply %6, %7 : (tensor<1x2x3x2xf32>, tensor<f32>) -> tensor<1x2x3x2xf32>
  return %5, %8 : tensor<1x2x3x2xf32>, tensor<1x2x3x2xf32>
}
//> - %4 = stablehlo.reshape %3 : tensor<3x2x2x2xf32>
//> - %5 = stablehlo.transpose %4 {permutation = [1, 2, 0, 3]} : tensor<2x2x3x2xf32>
//> - %6 = stablehlo.slice %5 {start_indices = [0, 0, 0, 0], limit_indices = [1, 2, 3, 2], strides = [1, 1, 1, 1]} : tensor<1x2x3x2xf32>
//> - %7 = stablehlo.slice %5 {start_indices = [1, 0, 0, 0], limit_indices = [2, 2, 3, 2], strides = [1, 1, 1, 1]} : tensor<1x2x3x2xf32>
//> - %8 = stablehlo.constant dense<0.3> : tensor<f32>
//> - %9 = stablehlo.multiply %7, %8 : tensor<1x2x3x2xf32>
//> + %11 = stablehlo.constant dense<[1.0, 1.0, 1.0, 1.0, 0.3, 0.3, 0.3, 0.3]> : tensor<8xf32>
//> + %12 = stablehlo.multiply %3, %11 : tensor<3x8xf32>
//> + %13 = stablehlo.reshape %12 : tensor<3x2x2x2xf32>
//> + %14 = stablehlo.transpose %13 {permutation = [1, 2, 0, 3]} : tensor<2x2x3x2xf32>
//> + %6 = stablehlo.slice %14 {start_indices = [0, 0, 0, 0], limit_indices = [1, 2, 3, 2], strides = [1, 1, 1, 1]} : tensor<1x2x3x2xf32>
//> + %9 = stablehlo.slice %14 {start_indices = [1, 0, 0, 0], limit_indices = [2, 2, 3, 2], strides = [1, 1, 1, 1]} : tensor<1x2x3x2xf32>

func.func @to_the_queries(%x: tensor<4x2xf32>, %y: tensor<4x2xf32>) -> tensor<4x4xf32> {
  %0 = tfl.batch_matmul %x, %y {adj_y = true} : tensor<4x4xf32>
  %1 = stablehlo.constant dense<0.3> : tensor<f32>
  %2 = stablehlo.multiply %0, %1 : (tensor<4x4xf32>, tensor<f32>) -> tensor<4x4xf32>
  return %2 : tensor<4x4xf32>
}
//> - %2 = tfl.batch_matmul %0, %1 {adj_y = true} : tensor<4x4xf32>
//> - %3 = stablehlo.constant dense<0.3> : tensor<f32>
//> - %4 = stablehlo.multiply %2, %3 : tensor<4x4xf32>
//> + %5 = stablehlo.constant dense<0.3> : tensor<f32>
//> + %6 = stablehlo.multiply %0, %5 : tensor<4x2xf32>
//> + %4 = tfl.batch_matmul %6, %1 {adj_y = true} : tensor<4x4xf32>

func.func @tiny(%x: tensor<4x2xf32>, %y: tensor<4x2xf32>) -> tensor<4x4xf32> {
  %0 = tfl.batch_matmul %x, %y {adj_y = true} : tensor<4x4xf32>
  %1 = stablehlo.constant dense<1.0e-30> : tensor<f32>
  %2 = stablehlo.multiply %0, %1 : (tensor<4x4xf32>, tensor<f32>) -> tensor<4x4xf32>
  return %2 : tensor<4x4xf32>
}
//> refused: the factor could overflow what it is moved to
