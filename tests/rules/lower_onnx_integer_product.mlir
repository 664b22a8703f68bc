// rule: lower_onnx_integer_product

func.func @zero_points(%a: tensor<2x3xui8>, %b: tensor<3x2xi8>, %z: tensor<ui8>) -> tensor<2x2xi32> {
  %y = onnx.MatMulInteger %a, %b, %z {opset = 20} : tensor<2x2xi32>
  return %y : tensor<2x2xi32>
}
//> - %3 = onnx.MatMulInteger %0, %1, %2 {opset = 20} : tensor<2x2xi32>
//> + %5 = stablehlo.convert %0 : tensor<2x3xi32>
//> + %6 = stablehlo.convert %2 : tensor<i32>
//> + %7 = stablehlo.subtract %5, %6 : tensor<2x3xi32>
//> + %8 = stablehlo.convert %1 : tensor<3x2xi32>
//> + %3 = stablehlo.dot_general %7, %8 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x2xi32>
