// rule: type_onnx_subgraphs

func.func @constant_condition(%x: tensor<2xf32>) -> tensor<2xf32> {
  %p = stablehlo.constant dense<false> : tensor<i1>
  %y = "onnx.If"(%p) ({
    stablehlo.return %x : tensor<2xf32>
  }, {
    %z = stablehlo.abs %x : tensor<2xf32>
    stablehlo.return %z : tensor<2xf32>
  }) {opset = 20} : (tensor<i1>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %1 = stablehlo.constant dense<false> : tensor<i1>
//> - %5 = onnx.If %1 {opset = 20} ({
//> -   return %0 : tensor<2xf32>
//> - }, {
//> -   %4 = stablehlo.abs %0 : tensor<2xf32>
//> -   return %4 : tensor<2xf32>
//> - }) : tensor<2xf32>
//> + %5 = stablehlo.abs %0 : tensor<2xf32>
