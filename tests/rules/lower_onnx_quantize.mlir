// rule: lower_onnx_quantize

func.func @per_axis(%x: tensor<2x2xf32>) -> tensor<2x2xi8> {
  %s = stablehlo.constant dense<[0.01, 0.5]> : tensor<2xf32>
  %z = stablehlo.constant dense<[1, -3]> : tensor<2xi8>
  %y = onnx.QuantizeLinear %x, %s, %z {axis = 0, opset = 20} : tensor<2x2xi8>
  return %y : tensor<2x2xi8>
}
//> - %1 = stablehlo.constant dense<[0.01, 0.5]> : tensor<2xf32>
//> - %2 = stablehlo.constant dense<[1, -3]> : tensor<2xi8>
//> - %3 = onnx.QuantizeLinear %0, %1, %2 {axis = 0, opset = 20} : tensor<2x2xi8>
//> + %4 = stablehlo.constant dense<[[0.01], [0.5]]> : tensor<2x1xf32>
//> + %5 = stablehlo.constant dense<[[1.0], [-3.0]]> : tensor<2x1xf32>
//> + %6 = stablehlo.divide %0, %4 : tensor<2x2xf32>
//> + %7 = stablehlo.round_nearest_even %6 : tensor<2x2xf32>
//> + %8 = stablehlo.add %7, %5 : tensor<2x2xf32>
//> + %9 = stablehlo.constant dense<-128.0> : tensor<f32>
//> + %10 = stablehlo.maximum %8, %9 : tensor<2x2xf32>
//> + %11 = stablehlo.constant dense<127.0> : tensor<f32>
//> + %12 = stablehlo.minimum %10, %11 : tensor<2x2xf32>
//> + %3 = stablehlo.convert %12 : tensor<2x2xi8>
