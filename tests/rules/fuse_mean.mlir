// rule: fuse_mean
// before: lower_reduce, merge_reshapes, absorb_broadcast, hoist_above_reshape

func.func @count(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %s = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  %n = stablehlo.constant dense<3.0> : tensor<2xf32>
  %y = stablehlo.divide %s, %n : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %9 = tfl.sum %0, %8 {keep_dims = true} : tensor<2x1xf32>
//> - %11 = stablehlo.constant dense<3.0> : tensor<f32>
//> - %13 = stablehlo.divide %9, %11 : tensor<2x1xf32>
//> + %13 = tfl.mean %0, %8 {keep_dims = true} : tensor<2x1xf32>

func.func @another_divisor_stays(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %s = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  %n = stablehlo.constant dense<2.0> : tensor<2xf32>
  %y = stablehlo.divide %s, %n : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> unchanged
