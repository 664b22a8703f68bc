// rule: align_gpu_operands

func.func @matrix(%x: tensor<2x3x4xf32>, %y: tensor<3x4xf32>) -> tensor<2x3x4xf32> {
  %0 = stablehlo.multiply %x, %y : (tensor<2x3x4xf32>, tensor<3x4xf32>) -> tensor<2x3x4xf32>
  return %0 : tensor<2x3x4xf32>
}
//> - %2 = stablehlo.multiply %0, %1 : tensor<2x3x4xf32>
//> + %3 = stablehlo.reshape %1 : tensor<1x3x4xf32>
//> + %2 = stablehlo.multiply %0, %3 : tensor<2x3x4xf32>

func.func @constant_vector(%x: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %0 = stablehlo.constant dense<[1.5, -1.1, -0.4, -0.2]> : tensor<4xf32>
  %1 = stablehlo.multiply %x, %0 : (tensor<2x3x4xf32>, tensor<4xf32>) -> tensor<2x3x4xf32>
  return %1 : tensor<2x3x4xf32>
}
//> unchanged
