// rule: lower_onnx_pad

func.func @reflect(%x: tensor<4xf32>) -> tensor<7xf32> {
  %p = stablehlo.constant dense<[2, 1]> : tensor<2xi64>
  %y = onnx.Pad %x, %p {mode = "reflect", opset = 20} : tensor<7xf32>
  return %y : tensor<7xf32>
}
//> - %1 = stablehlo.constant dense<[2, 1]> : tensor<2xi64>
//> - %2 = onnx.Pad %0, %1 {mode = "reflect", opset = 20} : tensor<7xf32>
//> + %24 = stablehlo.constant dense<[2, 1, 0, 1, 2, 3, 2]> : tensor<7xi32>
//> + %2 = stablehlo.gather %0, %24 {collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1, slice_sizes = [1]} : tensor<7xf32>
