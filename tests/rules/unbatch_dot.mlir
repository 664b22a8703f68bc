// rule: unbatch_dot

func.func @repeated(%x: tensor<2x4x3xf32>) -> tensor<2x4x2xf32> {
  %0 = stablehlo.constant dense<[[1.7, -1.4], [1.6, -0.2], [0.3, -1.7]]> : tensor<3x2xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [1, 2] : (tensor<3x2xf32>) -> tensor<2x3x2xf32>
  %2 = stablehlo.dot_general %x, %1, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<2x4x3xf32>, tensor<2x3x2xf32>) -> tensor<2x4x2xf32>
  return %2 : tensor<2x4x2xf32>
}
//> - %1 = stablehlo.constant dense<[[1.7, -1.4], [1.6, -0.2], [0.3, -1.7]]> : tensor<3x2xf32>
//> - %2 = stablehlo.broadcast_in_dim %1 {broadcast_dimensions = [1, 2]} : tensor<2x3x2xf32>
//> - %3 = stablehlo.dot_general %0, %2 {lhs_batching_dimensions = [0], rhs_batching_dimensions = [0], lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [1]} : tensor<2x4x2xf32>
//> + %7 = stablehlo.constant dense<[[1.7, -1.4], [1.6, -0.2], [0.3, -1.7]]> : tensor<3x2xf32>
//> + %3 = stablehlo.dot_general %0, %7 {lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [0]} : tensor<2x4x2xf32>

func.func @transposed(%x: tensor<2x4x3xf32>) -> tensor<2x4x3xf32> {
  %0 = stablehlo.constant dense<[[-1.9, -0.9, -1.5], [1.3, -1.7, -0.9], [0.1, -1.8, -0.1]]> : tensor<3x3xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [2, 1] : (tensor<3x3xf32>) -> tensor<2x3x3xf32>
  %2 = stablehlo.dot_general %x, %1, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (tensor<2x4x3xf32>, tensor<2x3x3xf32>) -> tensor<2x4x3xf32>
  return %2 : tensor<2x4x3xf32>
}
//> - %1 = stablehlo.constant dense<[[-1.9, -0.9, -1.5], [1.3, -1.7, -0.9], [0.1, -1.8, -0.1]]> : tensor<3x3xf32>
//> - %2 = stablehlo.broadcast_in_dim %1 {broadcast_dimensions = [2, 1]} : tensor<2x3x3xf32>
//> - %3 = stablehlo.dot_general %0, %2 {lhs_batching_dimensions = [0], rhs_batching_dimensions = [0], lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [2]} : tensor<2x4x3xf32>
//> + %9 = stablehlo.constant dense<[[-1.9, 1.3, 0.1], [-0.9, -1.7, -1.8], [-1.5, -0.9, -0.1]]> : tensor<3x3xf32>
//> + %3 = stablehlo.dot_general %0, %9 {lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [1]} : tensor<2x4x3xf32>

func.func @merged_batches(%x: tensor<4x1x3xf32>) -> tensor<4x1x2xf32> {
  %0 = stablehlo.constant dense<[[[-1.0, 1.7], [0.8, 0.7], [-0.2, -1.7]]]> : tensor<1x3x2xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [1, 2, 3] : (tensor<1x3x2xf32>) -> tensor<2x2x3x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<2x2x3x2xf32>) -> tensor<4x3x2xf32>
  %3 = stablehlo.dot_general %x, %2, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<4x1x3xf32>, tensor<4x3x2xf32>) -> tensor<4x1x2xf32>
  return %3 : tensor<4x1x2xf32>
}
//> - %1 = stablehlo.constant dense<[[[-1.0, 1.7], [0.8, 0.7], [-0.2, -1.7]]]> : tensor<1x3x2xf32>
//> - %2 = stablehlo.broadcast_in_dim %1 {broadcast_dimensions = [1, 2, 3]} : tensor<2x2x3x2xf32>
//> - %3 = stablehlo.reshape %2 : tensor<4x3x2xf32>
//> - %4 = stablehlo.dot_general %0, %3 {lhs_batching_dimensions = [0], rhs_batching_dimensions = [0], lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [1]} : tensor<4x1x2xf32>
//> + %8 = stablehlo.constant dense<[[-1.0, 1.7], [0.8, 0.7], [-0.2, -1.7]]> : tensor<3x2xf32>
//> + %4 = stablehlo.dot_general %0, %8 {lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [0]} : tensor<4x1x2xf32>

func.func @one_for_each(%x: tensor<2x4x3xf32>) -> tensor<2x4x2xf32> {
  %0 = stablehlo.constant dense<[[0.1, -0.6, -1.2], [-0.3, -1.8, -1.1]]> : tensor<2x3xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [0, 1] : (tensor<2x3xf32>) -> tensor<2x3x2xf32>
  %2 = stablehlo.dot_general %x, %1, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<2x4x3xf32>, tensor<2x3x2xf32>) -> tensor<2x4x2xf32>
  return %2 : tensor<2x4x2xf32>
}
//> unchanged
