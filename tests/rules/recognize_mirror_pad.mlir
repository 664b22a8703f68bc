// rule: recognize_mirror_pad

func.func @slices(%x: tensor<2x4xf32>) -> tensor<2x7xf32> {
  %0 = stablehlo.slice %x [0:2, 1:3] : (tensor<2x4xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.reverse %0, dims = [1] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.slice %x [0:2, 2:3] : (tensor<2x4xf32>) -> tensor<2x1xf32>
  %3 = stablehlo.concatenate %1, %x, %2, dim = 1 : (tensor<2x2xf32>, tensor<2x4xf32>, tensor<2x1xf32>) -> tensor<2x7xf32>
  return %3 : tensor<2x7xf32>
}
//> - %1 = stablehlo.slice %0 {start_indices = [0, 1], limit_indices = [2, 3], strides = [1, 1]} : tensor<2x2xf32>
//> - %2 = stablehlo.reverse %1 {dimensions = [1]} : tensor<2x2xf32>
//> - %3 = stablehlo.slice %0 {start_indices = [0, 2], limit_indices = [2, 3], strides = [1, 1]} : tensor<2x1xf32>
//> - %4 = stablehlo.concatenate %2, %0, %3 {dimension = 1} : tensor<2x7xf32>
//> + %5 = stablehlo.constant dense<[[0, 0], [2, 1]]> : tensor<2x2xi32>
//> + %4 = tfl.mirror_pad %0, %5 {mode = REFLECT} : tensor<2x7xf32>

func.func @gathers(%x: tensor<3x3xf32>) -> tensor<6x4xf32> {
  %0 = stablehlo.constant dense<[0, 0, 1, 2, 2, 1]> : tensor<6xi32>
  %1 = "stablehlo.gather"(%x, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<3x3xf32>, tensor<6xi32>) -> tensor<6x3xf32>
  %2 = stablehlo.constant dense<[0, 1, 2, 2]> : tensor<4xi32>
  %3 = "stablehlo.gather"(%1, %2) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 6, 1>}> : (tensor<6x3xf32>, tensor<4xi32>) -> tensor<6x4xf32>
  return %3 : tensor<6x4xf32>
}
//> - %1 = stablehlo.constant dense<[0, 0, 1, 2, 2, 1]> : tensor<6xi32>
//> - %2 = stablehlo.gather %0, %1 {offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1, slice_sizes = [1, 3]} : tensor<6x3xf32>
//> - %3 = stablehlo.constant dense<[0, 1, 2, 2]> : tensor<4xi32>
//> - %4 = stablehlo.gather %2, %3 {offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1, slice_sizes = [6, 1]} : tensor<6x4xf32>
//> + %5 = stablehlo.constant dense<[[1, 2], [0, 1]]> : tensor<2x2xi32>
//> + %4 = tfl.mirror_pad %0, %5 {mode = SYMMETRIC} : tensor<6x4xf32>

func.func @wrapped(%x: tensor<3x2xf32>) -> tensor<5x2xf32> {
  %0 = stablehlo.constant dense<[2, 0, 1, 2, 0]> : tensor<5xi32>
  %1 = "stablehlo.gather"(%x, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>}> : (tensor<3x2xf32>, tensor<5xi32>) -> tensor<5x2xf32>
  return %1 : tensor<5x2xf32>
}
//> unchanged
