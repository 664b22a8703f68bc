// rule: lower_onnx_gather

func.func @negative_positions(%x: tensor<4x2xf32>) -> tensor<2x2xf32> {
  %i = stablehlo.constant dense<[-1, 1]> : tensor<2xi64>
  %y = onnx.Gather %x, %i {opset = 20} : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
//> - %1 = stablehlo.constant dense<[-1, 1]> : tensor<2xi64>
//> - %2 = onnx.Gather %0, %1 {opset = 20} : tensor<2x2xf32>
//> + %12 = stablehlo.constant dense<[3, 1]> : tensor<2xi64>
//> + %2 = stablehlo.gather %0, %12 {offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1, slice_sizes = [1, 2]} : tensor<2x2xf32>
