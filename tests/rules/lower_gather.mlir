// rule: lower_gather

func.func @embedding(%t: tensor<5x3xf32>, %i: tensor<2x4x1xi32>) -> tensor<2x4x3xf32> {
  %y = "stablehlo.gather"(%t, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 2>, slice_sizes = array<i64: 1, 3>}> : (tensor<5x3xf32>, tensor<2x4x1xi32>) -> tensor<2x4x3xf32>
  return %y : tensor<2x4x3xf32>
}
//> - %2 = stablehlo.gather %0, %1 {offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 2, slice_sizes = [1, 3]} : tensor<2x4x3xf32>
//> + %7 = stablehlo.constant dense<0> : tensor<i32>
//> + %8 = stablehlo.reshape %1 : tensor<2x4xi32>
//> + %10 = stablehlo.constant dense<0> : tensor<i32>
//> + %11 = stablehlo.maximum %8, %10 : tensor<2x4xi32>
//> + %12 = stablehlo.constant dense<4> : tensor<i32>
//> + %13 = stablehlo.minimum %11, %12 : tensor<2x4xi32>
//> + %14 = stablehlo.add %7, %13 : tensor<2x4xi32>
//> + %24 = stablehlo.constant dense<0> : tensor<1xi32>
//> + %25 = stablehlo.reshape %14 : tensor<8x1xi32>
//> + %26 = stablehlo.add %25, %24 : tensor<8x1xi32>
//> + %27 = stablehlo.reshape %26 : tensor<2x4xi32>
//> + %2 = tfl.gather %0, %27 {axis = 0, batch_dims = 0} : tensor<2x4x3xf32>

func.func @batched_windows(%t: tensor<3x2x5x4xf32>, %i: tensor<2x3x2xi64>) -> tensor<2x3x3x2xf32> {
  %y = "stablehlo.gather"(%t, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 2], collapsed_slice_dims = [3], operand_batching_dims = [1], start_indices_batching_dims = [2], start_index_map = [3, 2], index_vector_dim = 0>, slice_sizes = array<i64: 2, 1, 3, 1>}> : (tensor<3x2x5x4xf32>, tensor<2x3x2xi64>) -> tensor<2x3x3x2xf32>
  return %y : tensor<2x3x3x2xf32>
}
//> - %2 = stablehlo.gather %0, %1 {offset_dims = [0, 2], collapsed_slice_dims = [3], operand_batching_dims = [1], start_indices_batching_dims = [2], start_index_map = [3, 2], index_vector_dim = 0, slice_sizes = [2, 1, 3, 1]} : tensor<2x3x3x2xf32>
//> + %3 = stablehlo.slice %0 {start_indices = [0, 0, 0, 0], limit_indices = [2, 2, 5, 4], strides = [1, 1, 1, 1]} : tensor<2x2x5x4xf32>
//> + %28 = stablehlo.constant dense<[[0, 5]]> : tensor<1x2xi32>
//> + %29 = stablehlo.slice %1 {start_indices = [1, 0, 0], limit_indices = [2, 3, 2], strides = [1, 1, 1]} : tensor<1x3x2xi64>
//> + %30 = stablehlo.reshape %29 : tensor<3x2xi64>
//> + %32 = stablehlo.constant dense<2147483647> : tensor<i64>
//> + %33 = stablehlo.minimum %30, %32 : tensor<3x2xi64>
//> + %34 = stablehlo.constant dense<-1> : tensor<i64>
//> + %35 = stablehlo.maximum %33, %34 : tensor<3x2xi64>
//> + %36 = stablehlo.convert %35 : tensor<3x2xi32>
//> + %37 = stablehlo.constant dense<0> : tensor<i32>
//> + %38 = stablehlo.maximum %36, %37 : tensor<3x2xi32>
//> + %39 = stablehlo.constant dense<2> : tensor<i32>
//> + %40 = stablehlo.minimum %38, %39 : tensor<3x2xi32>
//> + %41 = stablehlo.add %28, %40 : tensor<3x2xi32>
//> + %52 = stablehlo.constant dense<4> : tensor<i32>
//> and 20 more lines
