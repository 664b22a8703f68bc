// rule: lower_onnx_unpool

func.func @max_unpool(%x: tensor<1x1x2xf32>) -> tensor<1x1x4xf32> {
  %i = stablehlo.constant dense<[[[1, 2]]]> : tensor<1x1x2xi64>
  %y = onnx.MaxUnpool %x, %i {kernel_shape = [2], strides = [2], opset = 20} : tensor<1x1x4xf32>
  return %y : tensor<1x1x4xf32>
}
//> - %1 = stablehlo.constant dense<[[[1, 2]]]> : tensor<1x1x2xi64>
//> - %2 = onnx.MaxUnpool %0, %1 {kernel_shape = [2], strides = [2], opset = 20} : tensor<1x1x4xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<4xf32>
//> + %9 = stablehlo.constant dense<[[1], [2]]> : tensor<2x1xi64>
//> + %10 = stablehlo.reshape %0 : tensor<2xf32>
//> + %13 = stablehlo.scatter %5, %9, %10 {inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1} ({
//> + ^bb0(%11: tensor<f32>, %12: tensor<f32>):
//> +   return %12 : tensor<f32>
//> + }) : tensor<4xf32>
//> + %2 = stablehlo.reshape %13 : tensor<1x1x4xf32>
