// rule: lower_onnx_einsum

func.func @implicit_result(%a: tensor<2x3x4xf32>, %b: tensor<4x5xf32>) -> tensor<2x5x3xf32> {
  %y = onnx.Einsum %a, %b {equation = "...kj,ji", opset = 20} : tensor<2x5x3xf32>
  return %y : tensor<2x5x3xf32>
}
//> - %2 = onnx.Einsum %0, %1 {equation = "...kj,ji", opset = 20} : tensor<2x5x3xf32>
//> + %3 = stablehlo.dot_general %0, %1 {lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [0]} : tensor<2x3x5xf32>
//> + %2 = stablehlo.transpose %3 {permutation = [0, 2, 1]} : tensor<2x5x3xf32>
