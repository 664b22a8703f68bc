// rule: lower_reduce

func.func @narrow_sum(%x: tensor<2x3xi8>) -> tensor<2xi8> {
  %z = stablehlo.constant dense<0> : tensor<i8>
  %y = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xi8>, tensor<i8>) -> tensor<2xi8>
  return %y : tensor<2xi8>
}
//> - %1 = stablehlo.constant dense<0> : tensor<i8>
//> - %5 = stablehlo.reduce %0, %1 applies stablehlo.add {dimensions = [1]} : tensor<2xi8>
//> + %6 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %7 = stablehlo.convert %0 : tensor<2x3xi32>
//> + %8 = tfl.sum %7, %6 {keep_dims = true} : tensor<2x1xi32>
//> + %9 = stablehlo.convert %8 : tensor<2x1xi8>
//> + %5 = stablehlo.reshape %9 : tensor<2xi8>

func.func @start_that_can_win(%x: tensor<2x3xf32>) -> tensor<3xf32> {
  %z = stablehlo.constant dense<0.5> : tensor<f32>
  %y = stablehlo.reduce(%x init: %z) applies stablehlo.maximum across dimensions = [0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %5 = stablehlo.reduce %0, %1 applies stablehlo.maximum {dimensions = [0]} : tensor<3xf32>
//> + %6 = stablehlo.constant dense<0> : tensor<1xi32>
//> + %7 = tfl.reduce_max %0, %6 {keep_dims = true} : tensor<1x3xf32>
//> + %8 = stablehlo.reshape %7 : tensor<3xf32>
//> + %5 = stablehlo.maximum %1, %8 : tensor<3xf32>

func.func @rank_seven(%x: tensor<2x2x1x2x3x1x2xf32>) -> tensor<2x1x2x1x2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %y = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1, 4] : (tensor<2x2x1x2x3x1x2xf32>, tensor<f32>) -> tensor<2x1x2x1x2xf32>
  return %y : tensor<2x1x2x1x2xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %5 = stablehlo.reduce %0, %1 applies stablehlo.add {dimensions = [1, 4]} : tensor<2x1x2x1x2xf32>
//> + %6 = stablehlo.transpose %0 {permutation = [0, 2, 3, 5, 6, 1, 4]} : tensor<2x1x2x1x2x2x3xf32>
//> + %7 = stablehlo.reshape %6 : tensor<8x6xf32>
//> + %8 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %9 = tfl.sum %7, %8 {keep_dims = true} : tensor<8x1xf32>
//> + %5 = stablehlo.reshape %9 : tensor<2x1x2x1x2xf32>
