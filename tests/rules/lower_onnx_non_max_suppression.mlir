// rule: lower_onnx_non_max_suppression

func.func @two_classes(%b: tensor<1x5x4xf32>, %s: tensor<1x2x5xf32>) -> tensor<6x3xi64> {
  %n = stablehlo.constant dense<[3]> : tensor<1xi64>
  %y = onnx.NonMaxSuppression %b, %s, %n {opset = 20} : tensor<6x3xi64>
  return %y : tensor<6x3xi64>
}
//> - %2 = stablehlo.constant dense<3> : tensor<1xi64>
//> - %3 = onnx.NonMaxSuppression %0, %1, %2 {opset = 20} : tensor<6x3xi64>
//> + %13 = stablehlo.constant dense<3> : tensor<i32>
//> + %14 = stablehlo.slice %0 {start_indices = [0, 0, 0], limit_indices = [1, 5, 1], strides = [1, 1, 1]} : tensor<1x5x1xf32>
//> + %15 = stablehlo.reshape %14 : tensor<1x5xf32>
//> + %16 = stablehlo.reshape %15 : tensor<1x1x5xf32>
//> + %17 = stablehlo.slice %0 {start_indices = [0, 0, 2], limit_indices = [1, 5, 3], strides = [1, 1, 1]} : tensor<1x5x1xf32>
//> + %18 = stablehlo.reshape %17 : tensor<1x5xf32>
//> + %19 = stablehlo.reshape %18 : tensor<1x1x5xf32>
//> + %20 = stablehlo.minimum %16, %19 : tensor<1x1x5xf32>
//> + %21 = stablehlo.maximum %16, %19 : tensor<1x1x5xf32>
//> + %22 = stablehlo.slice %0 {start_indices = [0, 0, 1], limit_indices = [1, 5, 2], strides = [1, 1, 1]} : tensor<1x5x1xf32>
//> + %23 = stablehlo.reshape %22 : tensor<1x5xf32>
//> + %24 = stablehlo.reshape %23 : tensor<1x1x5xf32>
//> + %25 = stablehlo.slice %0 {start_indices = [0, 0, 3], limit_indices = [1, 5, 4], strides = [1, 1, 1]} : tensor<1x5x1xf32>
//> + %26 = stablehlo.reshape %25 : tensor<1x5xf32>
//> and 129 more lines
