// rule: lower_onnx_rotary

func.func @halves(%x: tensor<1x2x3x4xf32>, %c: tensor<1x3x2xf32>, %s: tensor<1x3x2xf32>) -> tensor<1x2x3x4xf32> {
  %y = onnx.RotaryEmbedding %x, %c, %s {opset = 23} : tensor<1x2x3x4xf32>
  return %y : tensor<1x2x3x4xf32>
}
//> - %3 = onnx.RotaryEmbedding %0, %1, %2 {opset = 23} : tensor<1x2x3x4xf32>
//> + %4 = stablehlo.reshape %1 : tensor<1x1x3x2xf32>
//> + %5 = stablehlo.reshape %2 : tensor<1x1x3x2xf32>
//> + %6 = stablehlo.slice %0 {start_indices = [0, 0, 0, 0], limit_indices = [1, 2, 3, 2], strides = [1, 1, 1, 1]} : tensor<1x2x3x2xf32>
//> + %7 = stablehlo.slice %0 {start_indices = [0, 0, 0, 2], limit_indices = [1, 2, 3, 4], strides = [1, 1, 1, 1]} : tensor<1x2x3x2xf32>
//> + %8 = stablehlo.multiply %6, %4 : tensor<1x2x3x2xf32>
//> + %9 = stablehlo.multiply %7, %5 : tensor<1x2x3x2xf32>
//> + %10 = stablehlo.subtract %8, %9 : tensor<1x2x3x2xf32>
//> + %11 = stablehlo.multiply %6, %5 : tensor<1x2x3x2xf32>
//> + %12 = stablehlo.multiply %7, %4 : tensor<1x2x3x2xf32>
//> + %13 = stablehlo.add %11, %12 : tensor<1x2x3x2xf32>
//> + %3 = stablehlo.concatenate %10, %13 {dimension = 3} : tensor<1x2x3x4xf32>
