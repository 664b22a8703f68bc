// rule: split_batch_groups

func.func @two(%x: tensor<4x3x3x2xf32>, %w: tensor<4x2x2x2xf32>) -> tensor<2x2x2x4xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {} {batch_group_count = 2 : i64, feature_group_count = 1 : i64} : (tensor<4x3x3x2xf32>, tensor<4x2x2x2xf32>) -> tensor<2x2x2x4xf32>
  return %y : tensor<2x2x2x4xf32>
}
//> - %2 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], batch_group_count = 2} : tensor<2x2x2x4xf32>
//> + %3 = stablehlo.reshape %0 : tensor<2x2x3x3x2xf32>
//> + %4 = stablehlo.transpose %3 {permutation = [1, 2, 3, 0, 4]} : tensor<2x3x3x2x2xf32>
//> + %5 = stablehlo.reshape %4 : tensor<2x3x3x4xf32>
//> + %2 = stablehlo.convolution %5, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], feature_group_count = 2} : tensor<2x2x2x4xf32>
