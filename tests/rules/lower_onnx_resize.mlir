// rule: lower_onnx_resize

func.func @linear(%x: tensor<1x3xf32>) -> tensor<1x6xf32> {
  %s = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %y = onnx.Resize %x, %s {absent = [1], mode = "linear", opset = 20} : tensor<1x6xf32>
  return %y : tensor<1x6xf32>
}
//> - %1 = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
//> - %2 = onnx.Resize %0, %1 {absent = [1], mode = "linear", opset = 20} : tensor<1x6xf32>
//> + %45 = stablehlo.constant dense<[-1, 0, 0, 1, 1, 2]> : tensor<6xi32>
//> + %65 = stablehlo.constant dense<[0, 1, 1, 2, 2, 3]> : tensor<6xi32>
//> + %68 = stablehlo.gather %0, %45 {offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1, slice_sizes = [1, 1]} : tensor<1x6xf32>
//> + %72 = stablehlo.constant dense<[[0.25, 0.75, 0.25, 0.75, 0.25, 0.75]]> : tensor<1x6xf32>
//> + %73 = stablehlo.multiply %68, %72 : tensor<1x6xf32>
//> + %74 = stablehlo.gather %0, %65 {offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1, slice_sizes = [1, 1]} : tensor<1x6xf32>
//> + %78 = stablehlo.constant dense<[[0.75, 0.25, 0.75, 0.25, 0.75, 0.25]]> : tensor<1x6xf32>
//> + %79 = stablehlo.multiply %74, %78 : tensor<1x6xf32>
//> + %2 = stablehlo.add %73, %79 : tensor<1x6xf32>
