// rule: legalize_split

func.func @halves(%x: tensor<2x6xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %0 = stablehlo.slice %x [0:2, 3:6] : (tensor<2x6xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.slice %x [0:2, 0:3] : (tensor<2x6xf32>) -> tensor<2x3xf32>
  return %0, %1 : tensor<2x3xf32>, tensor<2x3xf32>
}
//> - %1 = stablehlo.slice %0 {start_indices = [0, 3], limit_indices = [2, 6], strides = [1, 1]} : tensor<2x3xf32>
//> - %2 = stablehlo.slice %0 {start_indices = [0, 0], limit_indices = [2, 3], strides = [1, 1]} : tensor<2x3xf32>
//> + %3 = stablehlo.constant dense<1> : tensor<i32>
//> + %2, %1 = tfl.split %3, %0 {num_splits = 2} : tensor<2x3xf32>, tensor<2x3xf32>

func.func @unequal(%x: tensor<2x6xf32>) -> (tensor<2x4xf32>, tensor<2x2xf32>) {
  %0 = stablehlo.slice %x [0:2, 2:6] : (tensor<2x6xf32>) -> tensor<2x4xf32>
  %1 = stablehlo.slice %x [0:2, 0:2] : (tensor<2x6xf32>) -> tensor<2x2xf32>
  return %0, %1 : tensor<2x4xf32>, tensor<2x2xf32>
}
//> unchanged
