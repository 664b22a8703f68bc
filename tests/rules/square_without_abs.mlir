// rule: square_without_abs

func.func @real(%x: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.abs %x : (tensor<3xf32>) -> tensor<3xf32>
  %1 = stablehlo.multiply %0, %0 : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}
//> - %1 = stablehlo.abs %0 : tensor<3xf32>
//> - %2 = stablehlo.multiply %1, %1 : tensor<3xf32>
//> + %2 = stablehlo.multiply %0, %0 : tensor<3xf32>

func.func @complex(%x: tensor<3xcomplex<f32>>) -> tensor<3xf32> {
  %0 = stablehlo.abs %x : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  %1 = stablehlo.multiply %0, %0 : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}
//> unchanged
