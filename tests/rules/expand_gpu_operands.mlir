// rule: expand_gpu_operands

func.func @select(%x: tensor<2x1xi1>, %y: tensor<2x3xf32>, %z: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.select %x, %y, %z : (tensor<2x1xi1>, tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
//> - %3 = stablehlo.select %0, %1, %2 : tensor<2x3xf32>
//> + %4 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [0, 1]} : tensor<2x3xi1>
//> + %5 = stablehlo.broadcast_in_dim %2 {broadcast_dimensions = [1]} : tensor<2x3xf32>
//> + %3 = stablehlo.select %4, %1, %5 : tensor<2x3xf32>

func.func @scalar_choice(%x: tensor<2x3xi1>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<1.0> : tensor<f32>
  %1 = stablehlo.select %x, %y, %0 : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}
//> unchanged

func.func @batch(%x: tensor<2x3x4xf32>, %y: tensor<1x4x2xf32>) -> tensor<2x3x2xf32> {
  %0 = tfl.batch_matmul %x, %y : tensor<2x3x2xf32>
  return %0 : tensor<2x3x2xf32>
}
//> - %2 = tfl.batch_matmul %0, %1 : tensor<2x3x2xf32>
//> + %3 = stablehlo.broadcast_in_dim %1 {broadcast_dimensions = [0, 1, 2]} : tensor<2x4x2xf32>
//> + %2 = tfl.batch_matmul %0, %3 : tensor<2x3x2xf32>
