// rule: fuse_mean
// before: lower_reduce

func.func @count(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %s = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  %n = stablehlo.constant dense<3.0> : tensor<2xf32>
  %y = stablehlo.divide %s, %n : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %5 = tfl.sum %0, %8 : tensor<2xf32>
//> - %6 = stablehlo.constant dense<3.0> : tensor<2xf32>
//> - %7 = stablehlo.divide %5, %6 : tensor<2xf32>
//> + %7 = tfl.mean %0, %8 : tensor<2xf32>

func.func @another_divisor_stays(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %s = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  %n = stablehlo.constant dense<2.0> : tensor<2xf32>
  %y = stablehlo.divide %s, %n : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> unchanged
