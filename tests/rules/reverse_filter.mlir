// rule: reverse_filter

func.func @one_axis(%x: tensor<1x4x4x2xf32>, %w: tensor<3x2x2x2xf32>) -> tensor<1x3x3x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {reverse = [false, true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>) -> tensor<1x3x3x3xf32>
  return %y : tensor<1x3x3x3xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window_reversal = [false, true]} : tensor<1x3x3x3xf32>
//> + %3 = stablehlo.reverse %1 {dimensions = [2]} : tensor<3x2x2x2xf32>
//> + %2 = stablehlo.convolution %0, %3 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f]} : tensor<1x3x3x3xf32>
