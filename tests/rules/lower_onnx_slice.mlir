// rule: lower_onnx_slice

func.func @backwards_to_the_start(%x: tensor<7xf32>) -> tensor<3xf32> {
  %s = stablehlo.constant dense<[-2]> : tensor<1xi64>
  %e = stablehlo.constant dense<[-9223372036854775807]> : tensor<1xi64>
  %t = stablehlo.constant dense<[-2]> : tensor<1xi64>
  %y = onnx.Slice %x, %s, %e, %t {absent = [3], opset = 20} : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.constant dense<-2> : tensor<1xi64>
//> - %2 = stablehlo.constant dense<-9223372036854775807> : tensor<1xi64>
//> - %3 = stablehlo.constant dense<-2> : tensor<1xi64>
//> - %4 = onnx.Slice %0, %1, %2, %3 {absent = [3], opset = 20} : tensor<3xf32>
//> + %5 = stablehlo.slice %0 {start_indices = [1], limit_indices = [6], strides = [2]} : tensor<3xf32>
//> + %4 = stablehlo.reverse %5 {dimensions = [0]} : tensor<3xf32>
