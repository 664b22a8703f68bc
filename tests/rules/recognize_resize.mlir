// rule: recognize_resize

func.func @gathers(%x: tensor<1x2x2x3xf32>) -> tensor<1x2x4x5xf32> {
  %0 = stablehlo.constant dense<[0, 0, 1, 1]> : tensor<4xi32>
  %1 = "stablehlo.gather"(%x, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1, 3], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 1, 3>}> : (tensor<1x2x2x3xf32>, tensor<4xi32>) -> tensor<1x2x4x3xf32>
  %2 = stablehlo.constant dense<[0, 0, 1, 1, 2]> : tensor<5xi32>
  %3 = "stablehlo.gather"(%1, %2) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 4, 1>}> : (tensor<1x2x4x3xf32>, tensor<5xi32>) -> tensor<1x2x4x5xf32>
  return %3 : tensor<1x2x4x5xf32>
}
//> - %1 = stablehlo.constant dense<[0, 0, 1, 1]> : tensor<4xi32>
//> - %2 = stablehlo.gather %0, %1 {offset_dims = [0, 1, 3], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1, slice_sizes = [1, 2, 1, 3]} : tensor<1x2x4x3xf32>
//> - %3 = stablehlo.constant dense<[0, 0, 1, 1, 2]> : tensor<5xi32>
//> - %4 = stablehlo.gather %2, %3 {offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1, slice_sizes = [1, 2, 4, 1]} : tensor<1x2x4x5xf32>
//> + %5 = stablehlo.transpose %0 {permutation = [0, 2, 3, 1]} : tensor<1x2x3x2xf32>
//> + %6 = stablehlo.constant dense<[4, 5]> : tensor<2xi32>
//> + %7 = tfl.resize_nearest_neighbor %5, %6 : tensor<1x4x5x2xf32>
//> + %4 = stablehlo.transpose %7 {permutation = [0, 3, 1, 2]} : tensor<1x2x4x5xf32>

func.func @products(%x: tensor<1x2x2x3xf32>) -> tensor<1x4x4x3xf32> {
  %0 = stablehlo.constant dense<[[1.0, 0.75, 0.25, 0.0], [0.0, 0.25, 0.75, 1.0]]> : tensor<2x4xf32>
  %1 = stablehlo.dot_general %x, %0, contracting_dims = [1] x [0] : (tensor<1x2x2x3xf32>, tensor<2x4xf32>) -> tensor<1x2x3x4xf32>
  %2 = stablehlo.constant dense<[[1.0, 0.75, 0.25, 0.0], [0.0, 0.25, 0.75, 1.0]]> : tensor<2x4xf32>
  %3 = stablehlo.dot_general %1, %2, contracting_dims = [1] x [0] : (tensor<1x2x3x4xf32>, tensor<2x4xf32>) -> tensor<1x3x4x4xf32>
  %4 = stablehlo.transpose %3, dims = [0, 2, 3, 1] : (tensor<1x3x4x4xf32>) -> tensor<1x4x4x3xf32>
  return %4 : tensor<1x4x4x3xf32>
}
//> - %1 = stablehlo.constant dense<[[1.0, 0.75, 0.25, 0.0], [0.0, 0.25, 0.75, 1.0]]> : tensor<2x4xf32>
//> - %2 = stablehlo.dot_general %0, %1 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<1x2x3x4xf32>
//> - %3 = stablehlo.constant dense<[[1.0, 0.75, 0.25, 0.0], [0.0, 0.25, 0.75, 1.0]]> : tensor<2x4xf32>
//> - %4 = stablehlo.dot_general %2, %3 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<1x3x4x4xf32>
//> - %5 = stablehlo.transpose %4 {permutation = [0, 2, 3, 1]} : tensor<1x4x4x3xf32>
//> + %6 = stablehlo.constant dense<4> : tensor<2xi32>
//> + %5 = tfl.resize_bilinear %0, %6 {half_pixel_centers = true} : tensor<1x4x4x3xf32>

func.func @aligned_corners(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x3x3xf32> {
  %0 = stablehlo.constant dense<[0, 0, 1]> : tensor<3xi32>
  %1 = "stablehlo.gather"(%x, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1, 3], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 1, 2>}> : (tensor<1x2x2x2xf32>, tensor<3xi32>) -> tensor<1x2x3x2xf32>
  %2 = stablehlo.constant dense<[0, 0, 1]> : tensor<3xi32>
  %3 = "stablehlo.gather"(%1, %2) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 3, 1>}> : (tensor<1x2x3x2xf32>, tensor<3xi32>) -> tensor<1x2x3x3xf32>
  %4 = stablehlo.constant dense<[1, 1, 1]> : tensor<3xi32>
  %5 = "stablehlo.gather"(%1, %4) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 3, 1>}> : (tensor<1x2x3x2xf32>, tensor<3xi32>) -> tensor<1x2x3x3xf32>
  %6 = stablehlo.subtract %5, %3 : (tensor<1x2x3x3xf32>, tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %7 = stablehlo.constant dense<[0.0, 0.5, 0.0]> : tensor<3xf32>
  %8 = stablehlo.multiply %6, %7 : (tensor<1x2x3x3xf32>, tensor<3xf32>) -> tensor<1x2x3x3xf32>
  %9 = stablehlo.add %3, %8 : (tensor<1x2x3x3xf32>, tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %10 = stablehlo.constant dense<[1, 1, 1]> : tensor<3xi32>
  %11 = "stablehlo.gather"(%x, %10) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1, 3], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 1, 2>}> : (tensor<1x2x2x2xf32>, tensor<3xi32>) -> tensor<1x2x3x2xf32>
  %12 = stablehlo.constant dense<[0, 0, 1]> : tensor<3xi32>
  %13 = "stablehlo.gather"(%11, %12) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 3, 1>}> : (tensor<1x2x3x2xf32>, tensor<3xi32>) -> tensor<1x2x3x3xf32>
  %14 = stablehlo.constant dense<[1, 1, 1]> : tensor<3xi32>
  %15 = "stablehlo.gather"(%11, %14) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 3, 1>}> : (tensor<1x2x3x2xf32>, tensor<3xi32>) -> tensor<1x2x3x3xf32>
  %16 = stablehlo.subtract %15, %13 : (tensor<1x2x3x3xf32>, tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %17 = stablehlo.constant dense<[0.0, 0.5, 0.0]> : tensor<3xf32>
  %18 = stablehlo.multiply %16, %17 : (tensor<1x2x3x3xf32>, tensor<3xf32>) -> tensor<1x2x3x3xf32>
  %19 = stablehlo.add %13, %18 : (tensor<1x2x3x3xf32>, tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %20 = stablehlo.subtract %19, %9 : (tensor<1x2x3x3xf32>, tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %21 = stablehlo.constant dense<[[0.0], [0.5], [0.0]]> : tensor<3x1xf32>
  %22 = stablehlo.multiply %20, %21 : (tensor<1x2x3x3xf32>, tensor<3x1xf32>) -> tensor<1x2x3x3xf32>
  %23 = stablehlo.add %9, %22 : (tensor<1x2x3x3xf32>, tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  return %23 : tensor<1x2x3x3xf32>
}
//> - %1 = stablehlo.constant dense<[0, 0, 1]> : tensor<3xi32>
//> - %2 = stablehlo.gather %0, %1 {offset_dims = [0, 1, 3], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1, slice_sizes = [1, 2, 1, 2]} : tensor<1x2x3x2xf32>
//> - %3 = stablehlo.constant dense<[0, 0, 1]> : tensor<3xi32>
//> - %4 = stablehlo.gather %2, %3 {offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1, slice_sizes = [1, 2, 3, 1]} : tensor<1x2x3x3xf32>
//> - %5 = stablehlo.constant dense<1> : tensor<3xi32>
//> - %6 = stablehlo.gather %2, %5 {offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1, slice_sizes = [1, 2, 3, 1]} : tensor<1x2x3x3xf32>
//> - %7 = stablehlo.subtract %6, %4 : tensor<1x2x3x3xf32>
//> - %8 = stablehlo.constant dense<[0.0, 0.5, 0.0]> : tensor<3xf32>
//> - %9 = stablehlo.multiply %7, %8 : tensor<1x2x3x3xf32>
//> - %10 = stablehlo.add %4, %9 : tensor<1x2x3x3xf32>
//> - %11 = stablehlo.constant dense<1> : tensor<3xi32>
//> - %12 = stablehlo.gather %0, %11 {offset_dims = [0, 1, 3], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1, slice_sizes = [1, 2, 1, 2]} : tensor<1x2x3x2xf32>
//> - %13 = stablehlo.constant dense<[0, 0, 1]> : tensor<3xi32>
//> - %14 = stablehlo.gather %12, %13 {offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1, slice_sizes = [1, 2, 3, 1]} : tensor<1x2x3x3xf32>
//> - %15 = stablehlo.constant dense<1> : tensor<3xi32>
//> - %16 = stablehlo.gather %12, %15 {offset_dims = [0, 1, 2], collapsed_slice_dims = [3], start_index_map = [3], index_vector_dim = 1, slice_sizes = [1, 2, 3, 1]} : tensor<1x2x3x3xf32>
//> and 12 more lines

func.func @repeats(%x: tensor<{b}x2x3x2xf32>) -> tensor<{b}x4x9x2xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [0, 1, 3, 5] : (tensor<{b}x2x3x2xf32>) -> tensor<{b}x2x2x3x3x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<{b}x2x2x3x3x2xf32>) -> tensor<{b}x4x9x2xf32>
  return %1 : tensor<{b}x4x9x2xf32>
}
//> - %1 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [0, 1, 3, 5]} : tensor<{b}x2x2x3x3x2xf32>
//> - %2 = stablehlo.reshape %1 : tensor<{b}x4x9x2xf32>
//> + %3 = stablehlo.constant dense<[4, 9]> : tensor<2xi32>
//> + %2 = tfl.resize_nearest_neighbor %0, %3 : tensor<{b}x4x9x2xf32>

func.func @other_weights(%x: tensor<1x2x3xf32>) -> tensor<1x3x4xf32> {
  %0 = stablehlo.constant dense<[[1.0, 0.7, 0.3, 0.0], [0.0, 0.3, 0.7, 1.0]]> : tensor<2x4xf32>
  %1 = stablehlo.dot_general %x, %0, contracting_dims = [1] x [0] : (tensor<1x2x3xf32>, tensor<2x4xf32>) -> tensor<1x3x4xf32>
  return %1 : tensor<1x3x4xf32>
}
//> unchanged

func.func @strides(%x: tensor<1x4x4x1xf32>) -> tensor<1x2x2x1xf32> {
  %0 = stablehlo.constant dense<[0, 2]> : tensor<2xi32>
  %1 = "stablehlo.gather"(%x, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 2, 3], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1, 4, 1>}> : (tensor<1x4x4x1xf32>, tensor<2xi32>) -> tensor<1x2x4x1xf32>
  %2 = stablehlo.constant dense<[0, 2]> : tensor<2xi32>
  %3 = "stablehlo.gather"(%1, %2) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1, 3], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 1, 1>}> : (tensor<1x2x4x1xf32>, tensor<2xi32>) -> tensor<1x2x2x1xf32>
  return %3 : tensor<1x2x2x1xf32>
}
//> unchanged

func.func @same_size(%x: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %0 = stablehlo.constant dense<[0, 1, 2]> : tensor<3xi32>
  %1 = "stablehlo.gather"(%x, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 1>}> : (tensor<1x2x3xf32>, tensor<3xi32>) -> tensor<1x2x3xf32>
  return %1 : tensor<1x2x3xf32>
}
//> - %1 = stablehlo.constant dense<[0, 1, 2]> : tensor<3xi32>
//> - %2 = stablehlo.gather %0, %1 {offset_dims = [0, 1], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1, slice_sizes = [1, 2, 1]} : tensor<1x2x3xf32>
//>   %2 becomes %0
