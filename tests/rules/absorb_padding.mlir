// rule: absorb_padding

func.func @zeros(%x: tensor<1x4x4x2xf32>, %w: tensor<3x3x3x2xf32>) -> tensor<1x4x4x3xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %p = stablehlo.pad %x, %z, low = [0, 1, 1, 0], high = [0, 1, 1, 0], interior = [0, 0, 0, 0] : (tensor<1x4x4x2xf32>, tensor<f32>) -> tensor<1x6x6x2xf32>
  %y = stablehlo.convolution(%p, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x6x6x2xf32>, tensor<3x3x3x2xf32>) -> tensor<1x4x4x3xf32>
  return %y : tensor<1x4x4x3xf32>
}
//> - %2 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %3 = stablehlo.pad %0, %2 {edge_padding_low = [0, 1, 1, 0], edge_padding_high = [0, 1, 1, 0], interior_padding = [0, 0, 0, 0]} : tensor<1x6x6x2xf32>
//> - %4 = stablehlo.convolution %3, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f]} : tensor<1x4x4x3xf32>
//> + %4 = stablehlo.convolution %0, %1 {dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], padding = [[1, 1], [1, 1]]} : tensor<1x4x4x3xf32>
