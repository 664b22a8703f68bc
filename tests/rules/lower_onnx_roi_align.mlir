// rule: lower_onnx_roi_align

func.func @adaptive(%x: tensor<1x2x6x6xf32>) -> tensor<1x2x2x2xf32> {
  %r = stablehlo.constant dense<[[0.5, 1.0, 5.0, 3.5]]> : tensor<1x4xf32>
  %b = stablehlo.constant dense<[0]> : tensor<1xi64>
  %y = onnx.RoiAlign %x, %r, %b {output_height = 2, output_width = 2, opset = 20} : tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}
//> - %1 = stablehlo.constant dense<[[0.5, 1.0, 5.0, 3.5]]> : tensor<1x4xf32>
//> - %2 = stablehlo.constant dense<0> : tensor<1xi64>
//> - %3 = onnx.RoiAlign %0, %1, %2 {output_height = 2, output_width = 2, opset = 20} : tensor<1x2x2x2xf32>
//> + %44 = stablehlo.constant dense<1.25> : tensor<1x1x1xf32>
//> + %46 = stablehlo.constant dense<2.0> : tensor<1x1x1xf32>
//> + %56 = stablehlo.constant dense<[[[0.5], [1.75]]]> : tensor<1x2x1xf32>
//> + %97 = stablehlo.constant dense<2.25> : tensor<1x1x1xf32>
//> + %99 = stablehlo.constant dense<3.0> : tensor<1x1x1xf32>
//> + %109 = stablehlo.constant dense<[[[0.0, 2.25]]]> : tensor<1x1x2xf32>
//> + %111 = stablehlo.constant dense<2.0> : tensor<1xf32>
//> + %115 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %116 = stablehlo.reduce %111, %115 applies stablehlo.maximum {dimensions = [0]} : tensor<f32>
//> + %117 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %118 = stablehlo.maximum %116, %117 : tensor<f32>
//> + %119 = stablehlo.convert %118 : tensor<i32>
//> + %121 = stablehlo.constant dense<3.0> : tensor<1xf32>
//> and 144 more lines
