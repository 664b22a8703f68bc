// rule: lower_onnx_fused_attention

func.func @two_heads(%q: tensor<1x3x4xf32>, %k: tensor<1x2x4xf32>, %v: tensor<1x2x4xf32>) -> tensor<1x3x4xf32> {
  %y = com.microsoft.MultiHeadAttention %q, %k, %v {num_heads = 2, opset = 1} : tensor<1x3x4xf32>
  return %y : tensor<1x3x4xf32>
}
//> - %3 = com.microsoft.MultiHeadAttention %0, %1, %2 {num_heads = 2, opset = 1} : tensor<1x3x4xf32>
//> + %4 = stablehlo.reshape %0 : tensor<1x3x2x2xf32>
//> + %5 = stablehlo.transpose %4 {permutation = [0, 2, 1, 3]} : tensor<1x2x3x2xf32>
//> + %6 = stablehlo.reshape %1 : tensor<1x2x2x2xf32>
//> + %7 = stablehlo.transpose %6 {permutation = [0, 2, 1, 3]} : tensor<1x2x2x2xf32>
//> + %8 = stablehlo.reshape %2 : tensor<1x2x2x2xf32>
//> + %9 = stablehlo.transpose %8 {permutation = [0, 2, 1, 3]} : tensor<1x2x2x2xf32>
//> + %10 = stablehlo.constant dense<0.70710677> : tensor<f32>
//> + %11 = stablehlo.multiply %5, %10 : tensor<1x2x3x2xf32>
//> + %12 = stablehlo.transpose %7 {permutation = [0, 1, 3, 2]} : tensor<1x2x2x2xf32>
//> + %13 = stablehlo.dot_general %11, %12 {lhs_batching_dimensions = [0, 1], rhs_batching_dimensions = [0, 1], lhs_contracting_dimensions = [3], rhs_contracting_dimensions = [2]} : tensor<1x2x3x2xf32>
//> + %14 = layer.softmax %13 {axis = 3} : tensor<1x2x3x2xf32>
//> + %15 = stablehlo.dot_general %14, %9 {lhs_batching_dimensions = [0, 1], rhs_batching_dimensions = [0, 1], lhs_contracting_dimensions = [3], rhs_contracting_dimensions = [2]} : tensor<1x2x3x2xf32>
//> + %16 = stablehlo.transpose %15 {permutation = [0, 2, 1, 3]} : tensor<1x3x2x2xf32>
//> + %3 = stablehlo.reshape %16 : tensor<1x3x4xf32>
