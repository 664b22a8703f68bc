// rule: fuse_keep_dims

func.func @kept(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = tfl.sum %x, %0 : tensor<2xf32>
  %2 = stablehlo.reshape %1 : (tensor<2xf32>) -> tensor<2x1xf32>
  return %2 : tensor<2x1xf32>
}
//> - %2 = tfl.sum %0, %1 : tensor<2xf32>
//> - %3 = stablehlo.reshape %2 : tensor<2x1xf32>
//> + %3 = tfl.sum %0, %1 {keep_dims = true} : tensor<2x1xf32>

func.func @dropped(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = tfl.sum %x, %0 {keep_dims = true} : tensor<2x1xf32>
  %2 = stablehlo.reshape %1 : (tensor<2x1xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
//> - %2 = tfl.sum %0, %1 {keep_dims = true} : tensor<2x1xf32>
//> - %3 = stablehlo.reshape %2 : tensor<2xf32>
//> + %3 = tfl.sum %0, %1 : tensor<2xf32>

func.func @elsewhere(%x: tensor<2x3xf32>) -> tensor<1x2xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = tfl.sum %x, %0 : tensor<2xf32>
  %2 = stablehlo.reshape %1 : (tensor<2xf32>) -> tensor<1x2xf32>
  return %2 : tensor<1x2xf32>
}
//> unchanged
