// rule: fuse_keep_dims
// before: lower_reduce

func.func @last_axis(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %s = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  %y = stablehlo.reshape %s : (tensor<2xf32>) -> tensor<2x1xf32>
  return %y : tensor<2x1xf32>
}
//> - %5 = tfl.sum %0, %7 : tensor<2xf32>
//> - %6 = stablehlo.reshape %5 : tensor<2x1xf32>
//> + %6 = tfl.sum %0, %7 {keep_dims = true} : tensor<2x1xf32>
