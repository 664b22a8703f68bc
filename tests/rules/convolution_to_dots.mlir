// rule: convolution_to_dots

func.func @grouped_integers(%x: tensor<2x5x4xi32>, %w: tensor<6x2x2xi32>) -> tensor<2x3x6xi32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[o, 0, i]->[b, 0, f], window = {stride = [2], pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x5x4xi32>, tensor<6x2x2xi32>) -> tensor<2x3x6xi32>
  return %y : tensor<2x3x6xi32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, f]x[o, 0, i]->[b, 0, f], window_strides = [2], padding = [[1, 0]], feature_group_count = 2} : tensor<2x3x6xi32>
//> + %3 = stablehlo.constant dense<0> : tensor<i32>
//> + %4 = stablehlo.pad %0, %3 {edge_padding_low = [0, 1, 0], edge_padding_high = [0, 0, 0], interior_padding = [0, 0, 0]} : tensor<2x6x4xi32>
//> + %5 = stablehlo.reshape %1 : tensor<2x3x2x2xi32>
//> + %6 = stablehlo.transpose %5 {permutation = [2, 0, 3, 1]} : tensor<2x2x2x3xi32>
//> + %7 = stablehlo.slice %4 {start_indices = [0, 0, 0], limit_indices = [2, 5, 4], strides = [1, 2, 1]} : tensor<2x3x4xi32>
//> + %8 = stablehlo.reshape %7 : tensor<6x2x2xi32>
//> + %9 = stablehlo.transpose %8 {permutation = [1, 0, 2]} : tensor<2x6x2xi32>
//> + %10 = stablehlo.slice %6 {start_indices = [0, 0, 0, 0], limit_indices = [1, 2, 2, 3], strides = [1, 1, 1, 1]} : tensor<1x2x2x3xi32>
//> + %11 = stablehlo.reshape %10 : tensor<2x2x3xi32>
//> + %12 = stablehlo.dot_general %9, %11 {lhs_batching_dimensions = [0], rhs_batching_dimensions = [0], lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [1]} : tensor<2x6x3xi32>
//> + %13 = stablehlo.slice %4 {start_indices = [0, 1, 0], limit_indices = [2, 6, 4], strides = [1, 2, 1]} : tensor<2x3x4xi32>
//> + %14 = stablehlo.reshape %13 : tensor<6x2x2xi32>
//> + %15 = stablehlo.transpose %14 {permutation = [1, 0, 2]} : tensor<2x6x2xi32>
//> + %16 = stablehlo.slice %6 {start_indices = [1, 0, 0, 0], limit_indices = [2, 2, 2, 3], strides = [1, 1, 1, 1]} : tensor<1x2x2x3xi32>
//> + %17 = stablehlo.reshape %16 : tensor<2x2x3xi32>
//> and 4 more lines
