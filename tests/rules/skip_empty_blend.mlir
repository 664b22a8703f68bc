// rule: skip_empty_blend

func.func @none_of_the_way(%x: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %0 = stablehlo.constant dense<[1, 2, 2]> : tensor<3xi32>
  %1 = "stablehlo.gather"(%x, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 1>}> : (tensor<1x2x3xf32>, tensor<3xi32>) -> tensor<1x2x3xf32>
  %2 = stablehlo.subtract %1, %x : (tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  %3 = stablehlo.constant dense<0.0> : tensor<f32>
  %4 = stablehlo.multiply %2, %3 : (tensor<1x2x3xf32>, tensor<f32>) -> tensor<1x2x3xf32>
  %5 = stablehlo.add %x, %4 : (tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %5 : tensor<1x2x3xf32>
}
//> - %1 = stablehlo.constant dense<[1, 2, 2]> : tensor<3xi32>
//> - %2 = stablehlo.gather %0, %1 {offset_dims = [0, 1], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1, slice_sizes = [1, 2, 1]} : tensor<1x2x3xf32>
//> - %3 = stablehlo.subtract %2, %0 : tensor<1x2x3xf32>
//> - %4 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %5 = stablehlo.multiply %3, %4 : tensor<1x2x3xf32>
//> - %6 = stablehlo.add %0, %5 : tensor<1x2x3xf32>
//>   %6 becomes %0

func.func @half(%x: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %0 = stablehlo.constant dense<[1, 2, 2]> : tensor<3xi32>
  %1 = "stablehlo.gather"(%x, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], collapsed_slice_dims = [2], start_index_map = [2], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2, 1>}> : (tensor<1x2x3xf32>, tensor<3xi32>) -> tensor<1x2x3xf32>
  %2 = stablehlo.subtract %1, %x : (tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  %3 = stablehlo.constant dense<0.5> : tensor<f32>
  %4 = stablehlo.multiply %2, %3 : (tensor<1x2x3xf32>, tensor<f32>) -> tensor<1x2x3xf32>
  %5 = stablehlo.add %x, %4 : (tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %5 : tensor<1x2x3xf32>
}
//> unchanged
