// rule: scale_norm_last

func.func @layer_norm(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.multiply %x, %x : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %2 = tfl.mean %0, %1 {keep_dims = true} : tensor<3x1xf32>
  %3 = stablehlo.constant dense<0.01> : tensor<f32>
  %4 = stablehlo.add %2, %3 : (tensor<3x1xf32>, tensor<f32>) -> tensor<3x1xf32>
  %5 = tfl.rsqrt %4 : tensor<3x1xf32>
  %6 = stablehlo.constant dense<[1.9, -1.6]> : tensor<2xf32>
  %7 = stablehlo.multiply %5, %6 : (tensor<3x1xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  %8 = stablehlo.multiply %x, %7 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %8 : tensor<3x2xf32>
}
//> - %8 = stablehlo.multiply %6, %7 : tensor<3x2xf32>
//> - %9 = stablehlo.multiply %0, %8 : tensor<3x2xf32>
//> + %10 = stablehlo.multiply %0, %6 : tensor<3x2xf32>
//> + %9 = stablehlo.multiply %10, %7 : tensor<3x2xf32>

func.func @instance_norm(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.multiply %x, %x : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.constant dense<[0]> : tensor<1xi32>
  %2 = tfl.mean %0, %1 {keep_dims = true} : tensor<1x2xf32>
  %3 = stablehlo.constant dense<0.01> : tensor<f32>
  %4 = stablehlo.add %2, %3 : (tensor<1x2xf32>, tensor<f32>) -> tensor<1x2xf32>
  %5 = tfl.rsqrt %4 : tensor<1x2xf32>
  %6 = stablehlo.constant dense<[1.9, -1.6]> : tensor<2xf32>
  %7 = stablehlo.multiply %5, %6 : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %8 = stablehlo.multiply %x, %7 : (tensor<3x2xf32>, tensor<1x2xf32>) -> tensor<3x2xf32>
  return %8 : tensor<3x2xf32>
}
//> unchanged
