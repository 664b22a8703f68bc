// rule: lower_onnx_loss

func.func @ignored_class(%x: tensor<2x3xf32>) -> tensor<f32> {
  %t = stablehlo.constant dense<[2, 1]> : tensor<2xi64>
  %y = onnx.SoftmaxCrossEntropyLoss %x, %t {ignore_index = 1, opset = 20} : tensor<f32>
  return %y : tensor<f32>
}
//> - %1 = stablehlo.constant dense<[2, 1]> : tensor<2xi64>
//> - %2 = onnx.SoftmaxCrossEntropyLoss %0, %1 {ignore_index = 1, opset = 20} : tensor<f32>
//> + %3 = layer.log_softmax %0 {axis = 1} : tensor<2x3xf32>
//> + %7 = stablehlo.constant dense<[false, true]> : tensor<2xi1>
//> + %8 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %10 = stablehlo.constant dense<[[2], [1]]> : tensor<2x1xi64>
//> + %11 = stablehlo.gather %3, %10 {collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 2, slice_sizes = [1, 1]} : tensor<2x1xf32>
//> + %12 = stablehlo.reshape %11 : tensor<2xf32>
//> + %13 = stablehlo.negate %12 : tensor<2xf32>
//> + %14 = stablehlo.multiply %13, %8 : tensor<2xf32>
//> + %15 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %16 = stablehlo.select %7, %15, %14 : tensor<2xf32>
//> + %20 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %21 = stablehlo.reduce %16, %20 applies stablehlo.add {dimensions = [0]} : tensor<f32>
//> + %24 = stablehlo.constant dense<[1.0, 0.0]> : tensor<2xf32>
//> + %28 = stablehlo.constant dense<0.0> : tensor<f32>
//> and 2 more lines
