// rule: lower_onnx_scatter

func.func @elements(%x: tensor<2x3xf32>, %u: tensor<1x2xf32>) -> tensor<2x3xf32> {
  %i = stablehlo.constant dense<[[2, -3]]> : tensor<1x2xi64>
  %y = onnx.ScatterElements %x, %i, %u {axis = 1, reduction = "add", opset = 20} : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = stablehlo.constant dense<[[2, -3]]> : tensor<1x2xi64>
//> - %3 = onnx.ScatterElements %0, %2, %1 {axis = 1, reduction = "add", opset = 20} : tensor<2x3xf32>
//> + %27 = stablehlo.constant dense<[[[0, 2], [0, 0]]]> : tensor<1x2x2xi32>
//> + %3 = stablehlo.scatter %0, %27, %1 applies stablehlo.add {inserted_window_dims = [0, 1], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 2} : tensor<2x3xf32>
