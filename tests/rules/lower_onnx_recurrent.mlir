// rule: lower_onnx_recurrent

func.func @gru(%x: tensor<3x1x2xf32>, %w: tensor<1x6x2xf32>, %r: tensor<1x6x2xf32>) -> tensor<3x1x1x2xf32> {
  %y = onnx.GRU %x, %w, %r {hidden_size = 2, direction = "reverse", opset = 20} : tensor<3x1x1x2xf32>
  return %y : tensor<3x1x1x2xf32>
}
//> - %3 = onnx.GRU %0, %1, %2 {hidden_size = 2, direction = "reverse", opset = 20} : tensor<3x1x1x2xf32>
//> + %7 = stablehlo.reshape %2 : tensor<6x2xf32>
//> + %8 = stablehlo.transpose %7 {permutation = [1, 0]} : tensor<2x6xf32>
//> + %10 = stablehlo.constant dense<0.0> : tensor<6xf32>
//> + %11 = stablehlo.reverse %0 {dimensions = [0]} : tensor<3x1x2xf32>
//> + %12 = stablehlo.reshape %1 : tensor<6x2xf32>
//> + %13 = stablehlo.transpose %12 {permutation = [1, 0]} : tensor<2x6xf32>
//> + %14 = stablehlo.dot_general %11, %13 {lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [0]} : tensor<3x1x6xf32>
//> + %16 = stablehlo.constant dense<0.0> : tensor<6xf32>
//> + %17 = stablehlo.add %14, %16 : tensor<3x1x6xf32>
//> + %20 = stablehlo.constant dense<0.0> : tensor<3x1x2xf32>
//> + %23 = stablehlo.constant dense<0.0> : tensor<1x2xf32>
//> + %24 = stablehlo.constant dense<3> : tensor<i32>
//> + %25 = stablehlo.constant dense<0> : tensor<i32>
//> + %69, %70, %71 = stablehlo.while %25, %20, %23 ({
//> + ^bb0(%26: tensor<i32>, %27: tensor<3x1x2xf32>, %28: tensor<1x2xf32>):
//> and 38 more lines
