// rule: divide_by_root

func.func @rms_norm(%x: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %0 = stablehlo.multiply %x, %x : (tensor<3x4xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
  %1 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %2 = tfl.mean %0, %1 {keep_dims = true} : tensor<3x1xf32>
  %3 = stablehlo.constant dense<0.001> : tensor<f32>
  %4 = stablehlo.add %2, %3 : (tensor<3x1xf32>, tensor<f32>) -> tensor<3x1xf32>
  %5 = stablehlo.sqrt %4 : (tensor<3x1xf32>) -> tensor<3x1xf32>
  %6 = stablehlo.divide %x, %5 : (tensor<3x4xf32>, tensor<3x1xf32>) -> tensor<3x4xf32>
  return %6 : tensor<3x4xf32>
}
//> - %6 = stablehlo.sqrt %5 : tensor<3x1xf32>
//> - %7 = stablehlo.divide %0, %6 : tensor<3x4xf32>
//> + %8 = tfl.rsqrt %5 : tensor<3x1xf32>
//> + %7 = stablehlo.multiply %0, %8 : tensor<3x4xf32>

func.func @may_be_zero(%x: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %0 = stablehlo.multiply %x, %x : (tensor<3x4xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
  %1 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %2 = tfl.mean %0, %1 {keep_dims = true} : tensor<3x1xf32>
  %3 = stablehlo.constant dense<0.0> : tensor<f32>
  %4 = stablehlo.add %2, %3 : (tensor<3x1xf32>, tensor<f32>) -> tensor<3x1xf32>
  %5 = stablehlo.sqrt %4 : (tensor<3x1xf32>) -> tensor<3x1xf32>
  %6 = stablehlo.divide %x, %5 : (tensor<3x4xf32>, tensor<3x1xf32>) -> tensor<3x4xf32>
  return %6 : tensor<3x4xf32>
}
//> unchanged
