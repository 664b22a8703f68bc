// rule: lower_onnx_matmul

func.func @broadcast_batch(%a: tensor<2x1x3x4xf32>, %b: tensor<5x4x2xf32>) -> tensor<2x5x3x2xf32> {
  %y = onnx.MatMul %a, %b {opset = 20} : tensor<2x5x3x2xf32>
  return %y : tensor<2x5x3x2xf32>
}
//> - %2 = onnx.MatMul %0, %1 {opset = 20} : tensor<2x5x3x2xf32>
//> + %3 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [0, 1, 2, 3]} : tensor<2x5x3x4xf32>
//> + %4 = stablehlo.broadcast_in_dim %1 {broadcast_dimensions = [1, 2, 3]} : tensor<2x5x4x2xf32>
//> + %2 = stablehlo.dot_general %3, %4 {lhs_batching_dimensions = [0, 1], rhs_batching_dimensions = [0, 1], lhs_contracting_dimensions = [3], rhs_contracting_dimensions = [2]} : tensor<2x5x3x2xf32>
