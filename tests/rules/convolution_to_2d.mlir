// rule: convolution_to_2d

func.func @causal(%x: tensor<2x7x2xf32>, %w: tensor<3x2x2xf32>) -> tensor<2x7x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[o, 0, i]->[b, 0, f], window = {pad = [[2, 0]], rhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x7x2xf32>, tensor<3x2x2xf32>) -> tensor<2x7x3xf32>
  return %y : tensor<2x7x3xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, f]x[o, 0, i]->[b, 0, f], padding = [[2, 0]], rhs_dilation = [2]} : tensor<2x7x3xf32>
//> + %3 = stablehlo.reshape %0 : tensor<2x1x7x2xf32>
//> + %4 = stablehlo.reshape %1 : tensor<3x1x2x2xf32>
//> + %5 = stablehlo.convolution %3, %4 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], padding = [[0, 0], [2, 0]], rhs_dilation = [1, 2]} : tensor<2x1x7x3xf32>
//> + %2 = stablehlo.reshape %5 : tensor<2x7x3xf32>
