// rule: store_gpu_constants
// before: fold_constants

func.func @table(%x: tensor<300x300xf32>) -> tensor<300x300xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<300xf32>
  %1 = stablehlo.sine %0 : (tensor<300xf32>) -> tensor<300xf32>
  %2 = stablehlo.reshape %1 : (tensor<300xf32>) -> tensor<300x1xf32>
  %3 = stablehlo.iota dim = 0 : tensor<300xf32>
  %4 = stablehlo.sine %3 : (tensor<300xf32>) -> tensor<300xf32>
  %5 = stablehlo.reshape %4 : (tensor<300xf32>) -> tensor<1x300xf32>
  %6 = stablehlo.add %2, %5 : (tensor<300x1xf32>, tensor<1x300xf32>) -> tensor<300x300xf32>
  %7 = stablehlo.multiply %x, %6 : (tensor<300x300xf32>, tensor<300x300xf32>) -> tensor<300x300xf32>
  return %7 : tensor<300x300xf32>
}
//> - %3 = stablehlo.constant dense_resource<__elided__> : tensor<300x1xf32>
//> - %6 = stablehlo.constant dense_resource<__elided__> : tensor<1x300xf32>
//> - %7 = stablehlo.add %3, %6 : tensor<300x300xf32>
//> + %7 = stablehlo.constant dense_resource<__elided__> : tensor<300x300xf32>
