// rule: expand_gpu_log_softmax

func.func @rows(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = tfl.log_softmax %x : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
//> - %1 = tfl.log_softmax %0 : tensor<2x3xf32>
//> + %2 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %3 = tfl.reduce_max %0, %2 {keep_dims = true} : tensor<2x1xf32>
//> + %4 = stablehlo.subtract %0, %3 : tensor<2x3xf32>
//> + %5 = stablehlo.exponential %4 : tensor<2x3xf32>
//> + %6 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %7 = tfl.sum %5, %6 {keep_dims = true} : tensor<2x1xf32>
//> + %8 = stablehlo.log %7 : tensor<2x1xf32>
//> + %1 = stablehlo.subtract %4, %8 : tensor<2x3xf32>
