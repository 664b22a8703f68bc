// rule: lower_onnx_sequence

func.func @short_last_part(%x: tensor<5x2xf32>) -> tensor<1x2xf32> {
  %two = stablehlo.constant dense<2> : tensor<i64>
  %last = stablehlo.constant dense<-1> : tensor<i64>
  %parts = "onnx.SplitToSequence"(%x, %two) {opset = 20} : (tensor<5x2xf32>, tensor<i64>) -> tensor<*xf32>
  %y = "onnx.SequenceAt"(%parts, %last) {opset = 20} : (tensor<*xf32>, tensor<i64>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
//> - %1 = stablehlo.constant dense<2> : tensor<i64>
//> - %3 = onnx.SplitToSequence %0, %1 {opset = 20} : tensor<*xf32>
//> + %5 = stablehlo.slice %0 {start_indices = [0, 0], limit_indices = [2, 2], strides = [1, 1]} : tensor<2x2xf32>
//> + %6 = stablehlo.slice %0 {start_indices = [2, 0], limit_indices = [4, 2], strides = [1, 1]} : tensor<2x2xf32>
//> + %7 = stablehlo.slice %0 {start_indices = [4, 0], limit_indices = [5, 2], strides = [1, 1]} : tensor<1x2xf32>
//> + %3 = stablehlo.tuple %5, %6, %7 : tuple<tensor<2x2xf32>, tensor<2x2xf32>, tensor<1x2xf32>>
//> - %2 = stablehlo.constant dense<-1> : tensor<i64>
//> - %5 = stablehlo.slice %0 {start_indices = [0, 0], limit_indices = [2, 2], strides = [1, 1]} : tensor<2x2xf32>
//> - %6 = stablehlo.slice %0 {start_indices = [2, 0], limit_indices = [4, 2], strides = [1, 1]} : tensor<2x2xf32>
//> - %3 = stablehlo.tuple %5, %6, %7 : tuple<tensor<2x2xf32>, tensor<2x2xf32>, tensor<1x2xf32>>
//> - %4 = onnx.SequenceAt %3, %2 {opset = 20} : tensor<1x2xf32>
//>   %4 becomes %7
