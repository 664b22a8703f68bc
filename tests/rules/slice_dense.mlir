// rule: slice_dense

func.func @unused_channel(%x: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<4x1xf32>) {
  %0 = stablehlo.constant dense<[[0.3, 1.7], [0.4, 1.1], [1.4, 1.1], [-1.3, -0.9]]> : tensor<4x2xf32>
  %1 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
  %2 = tfl.fully_connected %x, %0, %1 : tensor<4x4xf32>
  %3 = stablehlo.slice %2 [0:4, 2:4] : (tensor<4x4xf32>) -> tensor<4x2xf32>
  %4 = stablehlo.slice %2 [0:4, 0:1] : (tensor<4x4xf32>) -> tensor<4x1xf32>
  return %3, %4 : tensor<4x2xf32>, tensor<4x1xf32>
}
//> - %1 = stablehlo.constant dense<[[0.3, 1.7], [0.4, 1.1], [1.4, 1.1], [-1.3, -0.9]]> : tensor<4x2xf32>
//> - %2 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
//> - %3 = tfl.fully_connected %0, %1, %2 : tensor<4x4xf32>
//> - %4 = stablehlo.slice %3 {start_indices = [0, 2], limit_indices = [4, 4], strides = [1, 1]} : tensor<4x2xf32>
//> - %5 = stablehlo.slice %3 {start_indices = [0, 0], limit_indices = [4, 1], strides = [1, 1]} : tensor<4x1xf32>
//> + %7 = stablehlo.constant dense<[[1.4, 1.1], [-1.3, -0.9]]> : tensor<2x2xf32>
//> + %9 = stablehlo.constant dense<[1.7, 0.1]> : tensor<2xf32>
//> + %4 = tfl.fully_connected %0, %7, %9 : tensor<4x2xf32>
//> + %12 = stablehlo.constant dense<[[0.3, 1.7]]> : tensor<1x2xf32>
//> + %14 = stablehlo.constant dense<-0.4> : tensor<1xf32>
//> + %5 = tfl.fully_connected %0, %12, %14 : tensor<4x1xf32>

func.func @all_taken(%x: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>) {
  %0 = stablehlo.constant dense<[[0.3, 1.7], [0.4, 1.1], [1.4, 1.1], [-1.3, -0.9]]> : tensor<4x2xf32>
  %1 = stablehlo.constant dense<[-0.4, 1.4, 1.7, 0.1]> : tensor<4xf32>
  %2 = tfl.fully_connected %x, %0, %1 : tensor<4x4xf32>
  %3 = stablehlo.slice %2 [0:4, 0:2] : (tensor<4x4xf32>) -> tensor<4x2xf32>
  %4 = stablehlo.slice %2 [0:4, 2:4] : (tensor<4x4xf32>) -> tensor<4x2xf32>
  return %3, %4 : tensor<4x2xf32>, tensor<4x2xf32>
}
//> unchanged
