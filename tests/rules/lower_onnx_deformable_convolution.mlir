// rule: lower_onnx_deformable_convolution

func.func @shifted(%x: tensor<1x1x3x3xf32>, %w: tensor<1x1x2x2xf32>, %o: tensor<1x8x2x2xf32>) -> tensor<1x1x2x2xf32> {
  %y = onnx.DeformConv %x, %w, %o {opset = 20} : tensor<1x1x2x2xf32>
  return %y : tensor<1x1x2x2xf32>
}
//> - %3 = onnx.DeformConv %0, %1, %2 {opset = 20} : tensor<1x1x2x2xf32>
//> + %4 = stablehlo.reshape %2 : tensor<1x2x2x2x2x2xf32>
//> + %5 = stablehlo.transpose %0 {permutation = [0, 2, 3, 1]} : tensor<1x3x3x1xf32>
//> + %30 = stablehlo.constant dense<[[[[[0.0], [1.0]]], [[[1.0], [2.0]]]]]> : tensor<1x2x1x2x1xf32>
//> + %31 = stablehlo.slice %4 {start_indices = [0, 0, 0, 0, 0, 0], limit_indices = [1, 2, 2, 1, 2, 2], strides = [1, 1, 1, 1, 1, 1]} : tensor<1x2x2x1x2x2xf32>
//> + %32 = stablehlo.reshape %31 : tensor<1x2x2x2x2xf32>
//> + %33 = stablehlo.add %30, %32 : tensor<1x2x2x2x2xf32>
//> + %34 = stablehlo.floor %33 : tensor<1x2x2x2x2xf32>
//> + %35 = stablehlo.floor %33 : tensor<1x2x2x2x2xf32>
//> + %36 = stablehlo.subtract %33, %35 : tensor<1x2x2x2x2xf32>
//> + %37 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %38 = stablehlo.subtract %37, %36 : tensor<1x2x2x2x2xf32>
//> + %39 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %40 = stablehlo.add %34, %39 : tensor<1x2x2x2x2xf32>
//> + %41 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %42 = stablehlo.compare %34, %41 {comparison_direction = LT} : tensor<1x2x2x2x2xi1>
//> and 99 more lines
