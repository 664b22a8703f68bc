// rule: lower_onnx_attention

func.func @causal(%q: tensor<1x2x3x4xf32>, %k: tensor<1x1x3x4xf32>, %v: tensor<1x1x3x4xf32>) -> tensor<1x2x3x4xf32> {
  %y = onnx.Attention %q, %k, %v {is_causal = 1, opset = 23} : tensor<1x2x3x4xf32>
  return %y : tensor<1x2x3x4xf32>
}
//> - %3 = onnx.Attention %0, %1, %2 {is_causal = 1, opset = 23} : tensor<1x2x3x4xf32>
//> + %4 = stablehlo.reshape %1 : tensor<1x1x1x3x4xf32>
//> + %5 = stablehlo.broadcast_in_dim %4 {broadcast_dimensions = [0, 1, 2, 3, 4]} : tensor<1x1x2x3x4xf32>
//> + %6 = stablehlo.reshape %5 : tensor<1x2x3x4xf32>
//> + %7 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %8 = stablehlo.multiply %0, %7 : tensor<1x2x3x4xf32>
//> + %9 = stablehlo.transpose %6 {permutation = [0, 1, 3, 2]} : tensor<1x2x4x3xf32>
//> + %10 = stablehlo.dot_general %8, %9 {lhs_batching_dimensions = [0, 1], rhs_batching_dimensions = [0, 1], lhs_contracting_dimensions = [3], rhs_contracting_dimensions = [2]} : tensor<1x2x3x3xf32>
//> + %23 = stablehlo.constant dense<[[false, true, true], [false, false, true], [false, false, false]]> : tensor<3x3xi1>
//> + %24 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %25 = stablehlo.select %23, %24, %10 : tensor<1x2x3x3xf32>
//> + %26 = layer.softmax %25 {axis = 3} : tensor<1x2x3x3xf32>
//> + %27 = stablehlo.reshape %2 : tensor<1x1x1x3x4xf32>
//> + %28 = stablehlo.broadcast_in_dim %27 {broadcast_dimensions = [0, 1, 2, 3, 4]} : tensor<1x1x2x3x4xf32>
//> + %29 = stablehlo.reshape %28 : tensor<1x2x3x4xf32>
//> + %3 = stablehlo.dot_general %26, %29 {lhs_batching_dimensions = [0, 1], rhs_batching_dimensions = [0, 1], lhs_contracting_dimensions = [3], rhs_contracting_dimensions = [2]} : tensor<1x2x3x4xf32>
