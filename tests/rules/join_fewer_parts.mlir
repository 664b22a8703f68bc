// rule: join_fewer_parts

func.func @growing(%x: tensor<2x1xf32>, %y: tensor<2x2xf32>, %z: tensor<2x3xf32>, %u: tensor<2x4xf32>) -> (tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x10xf32>) {
  %0 = stablehlo.concatenate %x, %y, dim = 1 : (tensor<2x1xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.concatenate %x, %y, %z, dim = 1 : (tensor<2x1xf32>, tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>
  %2 = stablehlo.concatenate %x, %y, %z, %u, dim = 1 : (tensor<2x1xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<2x10xf32>
  return %0, %1, %2 : tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x10xf32>
}
//> - %5 = stablehlo.concatenate %0, %1, %2 {dimension = 1} : tensor<2x6xf32>
//> + %5 = stablehlo.concatenate %4, %2 {dimension = 1} : tensor<2x6xf32>
//> - %6 = stablehlo.concatenate %0, %1, %2, %3 {dimension = 1} : tensor<2x10xf32>
//> + %6 = stablehlo.concatenate %5, %3 {dimension = 1} : tensor<2x10xf32>

func.func @halves(%x: tensor<3x4xf32>, %y: tensor<3x1xf32>) -> tensor<3x5xf32> {
  %0 = stablehlo.slice %x [0:3, 0:2] : (tensor<3x4xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.slice %x [0:3, 2:4] : (tensor<3x4xf32>) -> tensor<3x2xf32>
  %2 = stablehlo.concatenate %0, %1, %y, dim = 1 : (tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x1xf32>) -> tensor<3x5xf32>
  return %2 : tensor<3x5xf32>
}
//> - %2 = stablehlo.slice %0 {start_indices = [0, 0], limit_indices = [3, 2], strides = [1, 1]} : tensor<3x2xf32>
//> - %3 = stablehlo.slice %0 {start_indices = [0, 2], limit_indices = [3, 4], strides = [1, 1]} : tensor<3x2xf32>
//> - %4 = stablehlo.concatenate %2, %3, %1 {dimension = 1} : tensor<3x5xf32>
//> + %4 = stablehlo.concatenate %0, %1 {dimension = 1} : tensor<3x5xf32>

func.func @exchanged(%x: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %0 = stablehlo.slice %x [0:3, 0:2] : (tensor<3x4xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.slice %x [0:3, 2:4] : (tensor<3x4xf32>) -> tensor<3x2xf32>
  %2 = stablehlo.concatenate %1, %0, dim = 1 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x4xf32>
  return %2 : tensor<3x4xf32>
}
//> unchanged

func.func @along_another_axis(%x: tensor<2x2xf32>, %y: tensor<2x2xf32>, %z: tensor<2x2xf32>) -> (tensor<4x2xf32>, tensor<2x6xf32>) {
  %0 = stablehlo.concatenate %x, %y, dim = 0 : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %1 = stablehlo.concatenate %x, %y, %z, dim = 1 : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x6xf32>
  return %0, %1 : tensor<4x2xf32>, tensor<2x6xf32>
}
//> unchanged
