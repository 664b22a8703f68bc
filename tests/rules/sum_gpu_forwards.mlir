// rule: sum_gpu_forwards

func.func @backwards(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<1> : tensor<i32>
  %1 = tfl.cumsum %x, %0 {reverse = true} : tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<1> : tensor<i32>
//> - %2 = tfl.cumsum %0, %1 {reverse = true} : tensor<2x3xf32>
//> + %3 = stablehlo.reverse %0 {dimensions = [1]} : tensor<2x3xf32>
//> + %4 = stablehlo.constant dense<1> : tensor<i32>
//> + %5 = tfl.cumsum %3, %4 : tensor<2x3xf32>
//> + %2 = stablehlo.reverse %5 {dimensions = [1]} : tensor<2x3xf32>
