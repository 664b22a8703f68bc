// rule: hoist_slice

func.func @last_token(%x: tensor<1x4x2xf32>) -> tensor<1x1x2xf32> {
  %0 = stablehlo.constant dense<[[-1.8, -1.7], [-1.3, 0.4]]> : tensor<2x2xf32>
  %1 = stablehlo.constant dense<[-0.2, -0.3]> : tensor<2xf32>
  %2 = tfl.fully_connected %x, %0, %1 {keep_num_dims = true} : tensor<1x4x2xf32>
  %3 = tfl.batch_matmul %2, %x {adj_y = true} : tensor<1x4x4xf32>
  %4 = tfl.batch_matmul %3, %x : tensor<1x4x2xf32>
  %5 = stablehlo.add %4, %x : (tensor<1x4x2xf32>, tensor<1x4x2xf32>) -> tensor<1x4x2xf32>
  %6 = stablehlo.constant dense<[2]> : tensor<1xi32>
  %7 = tfl.mean %5, %6 {keep_dims = true} : tensor<1x4x1xf32>
  %8 = stablehlo.subtract %5, %7 : (tensor<1x4x2xf32>, tensor<1x4x1xf32>) -> tensor<1x4x2xf32>
  %9 = stablehlo.slice %8 [0:1, 3:4, 0:2] : (tensor<1x4x2xf32>) -> tensor<1x1x2xf32>
  return %9 : tensor<1x1x2xf32>
}
//> - %3 = tfl.fully_connected %0, %1, %2 {keep_num_dims = true} : tensor<1x4x2xf32>
//> - %4 = tfl.batch_matmul %3, %0 {adj_y = true} : tensor<1x4x4xf32>
//> - %5 = tfl.batch_matmul %4, %0 : tensor<1x4x2xf32>
//> - %6 = stablehlo.add %5, %0 : tensor<1x4x2xf32>
//> - %7 = stablehlo.constant dense<2> : tensor<1xi32>
//> - %8 = tfl.mean %6, %7 {keep_dims = true} : tensor<1x4x1xf32>
//> - %9 = stablehlo.subtract %6, %8 : tensor<1x4x2xf32>
//> - %10 = stablehlo.slice %9 {start_indices = [0, 3, 0], limit_indices = [1, 4, 2], strides = [1, 1, 1]} : tensor<1x1x2xf32>
//> + %11 = stablehlo.slice %0 {start_indices = [0, 3, 0], limit_indices = [1, 4, 2], strides = [1, 1, 1]} : tensor<1x1x2xf32>
//> + %12 = tfl.fully_connected %11, %1, %2 {keep_num_dims = true} : tensor<1x1x2xf32>
//> + %13 = tfl.batch_matmul %12, %0 {adj_y = true} : tensor<1x1x4xf32>
//> + %14 = tfl.batch_matmul %13, %0 : tensor<1x1x2xf32>
//> + %15 = stablehlo.add %14, %11 : tensor<1x1x2xf32>
//> + %16 = stablehlo.constant dense<2> : tensor<1xi32>
//> + %17 = tfl.mean %15, %16 {keep_dims = true} : tensor<1x1x1xf32>
//> + %10 = stablehlo.subtract %15, %17 : tensor<1x1x2xf32>

func.func @strided(%x: tensor<6x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<[[1.4], [0.7], [0.7], [1.5], [0.9], [-0.2]]> : tensor<6x1xf32>
  %1 = stablehlo.multiply %x, %0 : (tensor<6x2xf32>, tensor<6x1xf32>) -> tensor<6x2xf32>
  %2 = stablehlo.tanh %1 : (tensor<6x2xf32>) -> tensor<6x2xf32>
  %3 = stablehlo.slice %2 [1:6:2, 0:2] : (tensor<6x2xf32>) -> tensor<3x2xf32>
  return %3 : tensor<3x2xf32>
}
//> - %1 = stablehlo.constant dense<[[1.4], [0.7], [0.7], [1.5], [0.9], [-0.2]]> : tensor<6x1xf32>
//> - %2 = stablehlo.multiply %0, %1 : tensor<6x2xf32>
//> - %3 = stablehlo.tanh %2 : tensor<6x2xf32>
//> - %4 = stablehlo.slice %3 {start_indices = [1, 0], limit_indices = [6, 2], strides = [2, 1]} : tensor<3x2xf32>
//> + %5 = stablehlo.slice %0 {start_indices = [1, 0], limit_indices = [6, 2], strides = [2, 1]} : tensor<3x2xf32>
//> + %7 = stablehlo.constant dense<[[0.7], [1.5], [-0.2]]> : tensor<3x1xf32>
//> + %8 = stablehlo.multiply %5, %7 : tensor<3x2xf32>
//> + %4 = stablehlo.tanh %8 : tensor<3x2xf32>

func.func @needed_elsewhere(%x: tensor<4x2xf32>) -> (tensor<1x2xf32>, tensor<4x2xf32>) {
  %0 = stablehlo.constant dense<[[-1.8, -1.7], [-1.3, 0.4]]> : tensor<2x2xf32>
  %1 = stablehlo.constant dense<[-0.2, -0.3]> : tensor<2xf32>
  %2 = tfl.fully_connected %x, %0, %1 : tensor<4x2xf32>
  %3 = stablehlo.slice %2 [0:1, 0:2] : (tensor<4x2xf32>) -> tensor<1x2xf32>
  return %3, %2 : tensor<1x2xf32>, tensor<4x2xf32>
}
//> unchanged

func.func @along_the_softmax(%x: tensor<2x4xf32>) -> tensor<2x1xf32> {
  %0 = stablehlo.constant dense<[[1.1, 1.8, 0.8, -1.1], [0.7, 1.8, -1.5, -1.5], [0.2, -0.1, 0.8, 0.7], [0.5, 2.0, -0.3, 1.0]]> : tensor<4x4xf32>
  %1 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
  %2 = tfl.fully_connected %x, %0, %1 : tensor<2x4xf32>
  %3 = tfl.softmax %2 {beta = 1.0} : tensor<2x4xf32>
  %4 = stablehlo.slice %3 [0:2, 0:1] : (tensor<2x4xf32>) -> tensor<2x1xf32>
  return %4 : tensor<2x1xf32>
}
//> unchanged

func.func @two_slices(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<1xf32> {
  %0 = stablehlo.add %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.slice %0 [0:1] : (tensor<4xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
//> refused: it would become 2 slices
