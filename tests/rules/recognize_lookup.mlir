// rule: recognize_lookup

func.func @rows(%x: tensor<2x3x1xi32>) -> tensor<2x3x2xf32> {
  %0 = stablehlo.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
  %1 = stablehlo.compare EQ, %x, %0 : (tensor<2x3x1xi32>, tensor<4xi32>) -> tensor<2x3x4xi1>
  %2 = stablehlo.convert %1 : (tensor<2x3x4xi1>) -> tensor<2x3x4xf32>
  %3 = stablehlo.constant dense<[[1.2, -0.3], [0.8, 0.9], [0.0, -1.5], [1.7, 1.7]]> : tensor<4x2xf32>
  %4 = stablehlo.dot_general %2, %3, contracting_dims = [2] x [0] : (tensor<2x3x4xf32>, tensor<4x2xf32>) -> tensor<2x3x2xf32>
  return %4 : tensor<2x3x2xf32>
}
//> - %1 = stablehlo.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
//> - %2 = stablehlo.compare %0, %1 {comparison_direction = EQ} : tensor<2x3x4xi1>
//> - %3 = stablehlo.convert %2 : tensor<2x3x4xf32>
//> - %5 = stablehlo.dot_general %3, %4 {lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [0]} : tensor<2x3x2xf32>
//> + %6 = stablehlo.reshape %0 : tensor<2x3xi32>
//> + %7 = stablehlo.constant dense<0> : tensor<i32>
//> + %8 = stablehlo.maximum %6, %7 : tensor<2x3xi32>
//> + %9 = stablehlo.constant dense<3> : tensor<i32>
//> + %10 = stablehlo.minimum %8, %9 : tensor<2x3xi32>
//> + %11 = stablehlo.gather %4, %10 {offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 2, slice_sizes = [1, 2]} : tensor<2x3x2xf32>
//> + %12 = stablehlo.compare %10, %6 {comparison_direction = EQ} : tensor<2x3xi1>
//> + %13 = stablehlo.convert %12 : tensor<2x3xf32>
//> + %14 = stablehlo.reshape %13 : tensor<2x3x1xf32>
//> + %5 = stablehlo.multiply %11, %14 : tensor<2x3x2xf32>

func.func @other_order(%x: tensor<2x3x1xi32>) -> tensor<2x3x2xf32> {
  %0 = stablehlo.constant dense<[0, 2, 1, 3]> : tensor<4xi32>
  %1 = stablehlo.compare EQ, %x, %0 : (tensor<2x3x1xi32>, tensor<4xi32>) -> tensor<2x3x4xi1>
  %2 = stablehlo.convert %1 : (tensor<2x3x4xi1>) -> tensor<2x3x4xf32>
  %3 = stablehlo.constant dense<[[1.2, -0.3], [0.8, 0.9], [0.0, -1.5], [1.7, 1.7]]> : tensor<4x2xf32>
  %4 = stablehlo.dot_general %2, %3, contracting_dims = [2] x [0] : (tensor<2x3x4xf32>, tensor<4x2xf32>) -> tensor<2x3x2xf32>
  return %4 : tensor<2x3x2xf32>
}
//> unchanged
