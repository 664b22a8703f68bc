// rule: merge_conversions

func.func @lossless(%x: tensor<3xi8>) -> tensor<3xf32> {
  %a = stablehlo.convert %x : (tensor<3xi8>) -> tensor<3xi32>
  %y = stablehlo.convert %a : (tensor<3xi32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.convert %0 : tensor<3xi32>
//> - %2 = stablehlo.convert %1 : tensor<3xf32>
//> + %2 = stablehlo.convert %0 : tensor<3xf32>

func.func @lossy_stays(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = stablehlo.convert %x : (tensor<3xf32>) -> tensor<3xf16>
  %y = stablehlo.convert %a : (tensor<3xf16>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> unchanged
