// rule: lower_onnx_selection

func.func @positive(%x: tensor<6xf32>, %p: tensor<6xi1>) -> tensor<3xf32> {
  %y = onnx.Compress %x, %p {opset = 20} : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %2 = onnx.Compress %0, %1 {opset = 20} : tensor<3xf32>
//> + %3 = stablehlo.convert %1 : tensor<6xi32>
//> + %4 = stablehlo.constant dense<0> : tensor<i32>
//> + %5 = tfl.cumsum %3, %4 {exclusive = true} : tensor<6xi32>
//> + %6 = stablehlo.not %1 : tensor<6xi1>
//> + %7 = stablehlo.constant dense<-1> : tensor<i32>
//> + %8 = stablehlo.select %6, %7, %5 : tensor<6xi32>
//> + %9 = stablehlo.reshape %8 : tensor<6x1xi32>
//> + %12 = stablehlo.constant dense<0> : tensor<6xi32>
//> + %14 = stablehlo.constant dense<[0, 1, 2, 3, 4, 5]> : tensor<6xi32>
//> + %18 = stablehlo.scatter %12, %9, %14 applies stablehlo.add {inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1} : tensor<6xi32>
//> + %22 = stablehlo.constant dense<0> : tensor<i32>
//> + %23 = stablehlo.reduce %3, %22 applies stablehlo.add {dimensions = [0]} : tensor<i32>
//> + %24 = stablehlo.gather %0, %18 {collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1, slice_sizes = [1]} : tensor<6xf32>
//> + %25 = stablehlo.constant dense<-1> : tensor<1xi32>
//> + %30 = stablehlo.constant dense<true> : tensor<1xi1>
//> and 3 more lines
