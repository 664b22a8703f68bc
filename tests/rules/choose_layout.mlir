// rule: choose_layout

func.func @flattened_heads(%x: tensor<1x2x2x4xf32>, %y: tensor<1x2x3x4xf32>) -> tensor<1x10x2xf32> {
  %0 = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x2x2x4xf32>) -> tensor<1x4x2x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<1x4x2x2xf32>) -> tensor<1x4x4xf32>
  %2 = stablehlo.transpose %y, dims = [0, 3, 1, 2] : (tensor<1x2x3x4xf32>) -> tensor<1x4x2x3xf32>
  %3 = stablehlo.reshape %2 : (tensor<1x4x2x3xf32>) -> tensor<1x4x6xf32>
  %4 = stablehlo.concatenate %1, %3, dim = 2 : (tensor<1x4x4xf32>, tensor<1x4x6xf32>) -> tensor<1x4x10xf32>
  %5 = stablehlo.slice %4 [0:1, 0:2, 0:10] : (tensor<1x4x10xf32>) -> tensor<1x2x10xf32>
  %6 = stablehlo.tanh %5 : (tensor<1x2x10xf32>) -> tensor<1x2x10xf32>
  %7 = stablehlo.transpose %6, dims = [0, 2, 1] : (tensor<1x2x10xf32>) -> tensor<1x10x2xf32>
  return %7 : tensor<1x10x2xf32>
}
//> - %2 = stablehlo.transpose %0 {permutation = [0, 3, 1, 2]} : tensor<1x4x2x2xf32>
//> - %3 = stablehlo.reshape %2 : tensor<1x4x4xf32>
//> - %4 = stablehlo.transpose %1 {permutation = [0, 3, 1, 2]} : tensor<1x4x2x3xf32>
//> - %5 = stablehlo.reshape %4 : tensor<1x4x6xf32>
//> - %6 = stablehlo.concatenate %3, %5 {dimension = 2} : tensor<1x4x10xf32>
//> - %7 = stablehlo.slice %6 {start_indices = [0, 0, 0], limit_indices = [1, 2, 10], strides = [1, 1, 1]} : tensor<1x2x10xf32>
//> - %8 = stablehlo.tanh %7 : tensor<1x2x10xf32>
//> - %9 = stablehlo.transpose %8 {permutation = [0, 2, 1]} : tensor<1x10x2xf32>
//> + %10 = stablehlo.reshape %0 : tensor<1x4x4xf32>
//> + %12 = stablehlo.reshape %1 : tensor<1x6x4xf32>
//> + %14 = stablehlo.concatenate %10, %12 {dimension = 1} : tensor<1x10x4xf32>
//> + %16 = stablehlo.slice %14 {start_indices = [0, 0, 0], limit_indices = [1, 10, 2], strides = [1, 1, 1]} : tensor<1x10x2xf32>
//> + %9 = stablehlo.tanh %16 : tensor<1x10x2xf32>

func.func @group_norm(%x: tensor<1x3x5x4xf32>) -> tensor<1x3x5x4xf32> {
  %0 = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x3x5x4xf32>) -> tensor<1x4x3x5xf32>
  %1 = stablehlo.reshape %0 : (tensor<1x4x3x5xf32>) -> tensor<1x2x30xf32>
  %2 = stablehlo.constant dense<[2]> : tensor<1xi32>
  %3 = tfl.mean %1, %2 {keep_dims = true} : tensor<1x2x1xf32>
  %4 = stablehlo.subtract %1, %3 : (tensor<1x2x30xf32>, tensor<1x2x1xf32>) -> tensor<1x2x30xf32>
  %5 = stablehlo.reshape %4 : (tensor<1x2x30xf32>) -> tensor<1x4x3x5xf32>
  %6 = stablehlo.transpose %5, dims = [0, 2, 3, 1] : (tensor<1x4x3x5xf32>) -> tensor<1x3x5x4xf32>
  return %6 : tensor<1x3x5x4xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [0, 3, 1, 2]} : tensor<1x4x3x5xf32>
//> - %2 = stablehlo.reshape %1 : tensor<1x2x30xf32>
//> - %3 = stablehlo.constant dense<2> : tensor<1xi32>
//> - %4 = tfl.mean %2, %3 {keep_dims = true} : tensor<1x2x1xf32>
//> - %5 = stablehlo.subtract %2, %4 : tensor<1x2x30xf32>
//> - %6 = stablehlo.reshape %5 : tensor<1x4x3x5xf32>
//> - %7 = stablehlo.transpose %6 {permutation = [0, 2, 3, 1]} : tensor<1x3x5x4xf32>
//> + %8 = stablehlo.reshape %0 : tensor<1x15x2x2xf32>
//> + %11 = stablehlo.constant dense<[1, 3]> : tensor<2xi32>
//> + %12 = tfl.mean %8, %11 {keep_dims = true} : tensor<1x1x2x1xf32>
//> + %14 = stablehlo.subtract %8, %12 : tensor<1x15x2x2xf32>
//> + %7 = stablehlo.reshape %14 : tensor<1x3x5x4xf32>

func.func @channel_shuffle(%x: tensor<1x2x5x3xf32>, %y: tensor<1x2x5x3xf32>) -> (tensor<1x2x5x3xf32>, tensor<1x2x5x3xf32>) {
  %0 = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x2x5x3xf32>) -> tensor<1x3x2x5xf32>
  %1 = stablehlo.transpose %y, dims = [0, 3, 1, 2] : (tensor<1x2x5x3xf32>) -> tensor<1x3x2x5xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 1 : (tensor<1x3x2x5xf32>, tensor<1x3x2x5xf32>) -> tensor<1x6x2x5xf32>
  %3 = stablehlo.reshape %2 : (tensor<1x6x2x5xf32>) -> tensor<1x2x3x2x5xf32>
  %4 = stablehlo.transpose %3, dims = [0, 2, 1, 3, 4] : (tensor<1x2x3x2x5xf32>) -> tensor<1x3x2x2x5xf32>
  %5 = stablehlo.reshape %4 : (tensor<1x3x2x2x5xf32>) -> tensor<1x6x2x5xf32>
  %6 = stablehlo.slice %5 [0:1, 0:3, 0:2, 0:5] : (tensor<1x6x2x5xf32>) -> tensor<1x3x2x5xf32>
  %7 = stablehlo.transpose %6, dims = [0, 2, 3, 1] : (tensor<1x3x2x5xf32>) -> tensor<1x2x5x3xf32>
  %8 = stablehlo.slice %5 [0:1, 3:6, 0:2, 0:5] : (tensor<1x6x2x5xf32>) -> tensor<1x3x2x5xf32>
  %9 = stablehlo.transpose %8, dims = [0, 2, 3, 1] : (tensor<1x3x2x5xf32>) -> tensor<1x2x5x3xf32>
  return %7, %9 : tensor<1x2x5x3xf32>, tensor<1x2x5x3xf32>
}
//> - %2 = stablehlo.transpose %0 {permutation = [0, 3, 1, 2]} : tensor<1x3x2x5xf32>
//> - %3 = stablehlo.transpose %1 {permutation = [0, 3, 1, 2]} : tensor<1x3x2x5xf32>
//> - %4 = stablehlo.concatenate %2, %3 {dimension = 1} : tensor<1x6x2x5xf32>
//> - %5 = stablehlo.reshape %4 : tensor<1x2x3x2x5xf32>
//> - %6 = stablehlo.transpose %5 {permutation = [0, 2, 1, 3, 4]} : tensor<1x3x2x2x5xf32>
//> - %7 = stablehlo.reshape %6 : tensor<1x6x2x5xf32>
//> - %8 = stablehlo.slice %7 {start_indices = [0, 0, 0, 0], limit_indices = [1, 3, 2, 5], strides = [1, 1, 1, 1]} : tensor<1x3x2x5xf32>
//> - %9 = stablehlo.transpose %8 {permutation = [0, 2, 3, 1]} : tensor<1x2x5x3xf32>
//> - %10 = stablehlo.slice %7 {start_indices = [0, 3, 0, 0], limit_indices = [1, 6, 2, 5], strides = [1, 1, 1, 1]} : tensor<1x3x2x5xf32>
//> - %11 = stablehlo.transpose %10 {permutation = [0, 2, 3, 1]} : tensor<1x2x5x3xf32>
//> + %14 = stablehlo.concatenate %0, %1 {dimension = 3} : tensor<1x2x5x6xf32>
//> + %16 = stablehlo.reshape %14 : tensor<10x2x3xf32>
//> + %17 = stablehlo.transpose %16 {permutation = [0, 2, 1]} : tensor<10x3x2xf32>
//> + %18 = stablehlo.reshape %17 : tensor<1x2x5x6xf32>
//> + %9 = stablehlo.slice %18 {start_indices = [0, 0, 0, 0], limit_indices = [1, 2, 5, 3], strides = [1, 1, 1, 1]} : tensor<1x2x5x3xf32>
//> + %11 = stablehlo.slice %18 {start_indices = [0, 0, 0, 3], limit_indices = [1, 2, 5, 6], strides = [1, 1, 1, 1]} : tensor<1x2x5x3xf32>

func.func @rows_of_a_dense_layer(%x: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<1x3x2xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.constant dense<[[1.5, -0.3], [1.7, -1.9]]> : tensor<2x2xf32>
  %2 = stablehlo.constant dense<[1.4, 1.4]> : tensor<2xf32>
  %3 = tfl.fully_connected %0, %1, %2 : tensor<3x2xf32>
  %4 = stablehlo.reshape %3 : (tensor<3x2xf32>) -> tensor<1x3x2xf32>
  %5 = stablehlo.tanh %4 : (tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  %6 = stablehlo.add %5, %x : (tensor<1x3x2xf32>, tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  return %6 : tensor<1x3x2xf32>
}
//> - %1 = stablehlo.reshape %0 : tensor<3x2xf32>
//> - %4 = tfl.fully_connected %1, %2, %3 : tensor<3x2xf32>
//> - %5 = stablehlo.reshape %4 : tensor<1x3x2xf32>
//> + %5 = tfl.fully_connected %0, %2, %3 {keep_num_dims = true} : tensor<1x3x2xf32>

func.func @after_a_reduction(%x: tensor<40x3x50xf32>) -> tensor<50x1x40xf32> {
  %0 = stablehlo.transpose %x, dims = [2, 1, 0] : (tensor<40x3x50xf32>) -> tensor<50x3x40xf32>
  %1 = stablehlo.tanh %0 : (tensor<50x3x40xf32>) -> tensor<50x3x40xf32>
  %2 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %3 = tfl.mean %1, %2 {keep_dims = true} : tensor<50x1x40xf32>
  %4 = stablehlo.abs %3 : (tensor<50x1x40xf32>) -> tensor<50x1x40xf32>
  %5 = stablehlo.constant dense<2.0> : tensor<f32>
  %6 = stablehlo.multiply %4, %5 : (tensor<50x1x40xf32>, tensor<f32>) -> tensor<50x1x40xf32>
  return %6 : tensor<50x1x40xf32>
}
//> - %1 = stablehlo.transpose %0 {permutation = [2, 1, 0]} : tensor<50x3x40xf32>
//> - %2 = stablehlo.tanh %1 : tensor<50x3x40xf32>
//> - %3 = stablehlo.constant dense<1> : tensor<1xi32>
//> - %4 = tfl.mean %2, %3 {keep_dims = true} : tensor<50x1x40xf32>
//> - %5 = stablehlo.abs %4 : tensor<50x1x40xf32>
//> - %7 = stablehlo.multiply %5, %6 : tensor<50x1x40xf32>
//> + %9 = stablehlo.tanh %0 : tensor<40x3x50xf32>
//> + %11 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %12 = tfl.mean %9, %11 {keep_dims = true} : tensor<40x1x50xf32>
//> + %14 = stablehlo.abs %12 : tensor<40x1x50xf32>
//> + %16 = stablehlo.multiply %14, %6 : tensor<40x1x50xf32>
//> + %7 = stablehlo.transpose %16 {permutation = [2, 1, 0]} : tensor<50x1x40xf32>

func.func @batch_axes(%x: tensor<2x3x4x5xf32>, %y: tensor<2x3x5x2xf32>) -> tensor<2x3x4x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<2x3x4x5xf32>) -> tensor<6x4x5xf32>
  %1 = stablehlo.reshape %y : (tensor<2x3x5x2xf32>) -> tensor<6x5x2xf32>
  %2 = tfl.batch_matmul %0, %1 : tensor<6x4x2xf32>
  %3 = stablehlo.reshape %2 : (tensor<6x4x2xf32>) -> tensor<2x3x4x2xf32>
  return %3 : tensor<2x3x4x2xf32>
}
//> - %2 = stablehlo.reshape %0 : tensor<6x4x5xf32>
//> - %3 = stablehlo.reshape %1 : tensor<6x5x2xf32>
//> - %4 = tfl.batch_matmul %2, %3 : tensor<6x4x2xf32>
//> - %5 = stablehlo.reshape %4 : tensor<2x3x4x2xf32>
//> + %5 = tfl.batch_matmul %0, %1 : tensor<2x3x4x2xf32>

func.func @softmax_keeps_its_axis(%x: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x4xf32>) -> tensor<4x3xf32>
  %1 = tfl.softmax %0 {beta = 1.0} : tensor<4x3xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<4x3xf32>) -> tensor<3x4xf32>
  return %2 : tensor<3x4xf32>
}
//> unchanged

func.func @repeated_along_half_an_axis(%x: tensor<6x4xf32>, %y: tensor<2x1x4xf32>) -> tensor<6x4xf32> {
  %0 = stablehlo.reshape %x : (tensor<6x4xf32>) -> tensor<2x3x4xf32>
  %1 = stablehlo.add %0, %y : (tensor<2x3x4xf32>, tensor<2x1x4xf32>) -> tensor<2x3x4xf32>
  %2 = stablehlo.reshape %1 : (tensor<2x3x4xf32>) -> tensor<6x4xf32>
  return %2 : tensor<6x4xf32>
}
//> unchanged
