// rule: lower_onnx_control_flow
// before: type_onnx_subgraphs, lower_onnx_arithmetic

func.func @running_sum(%s: tensor<2xf32>, %x: tensor<3x2xf32>) -> (tensor<2xf32>, tensor<3x2xf32>) {
  %y:2 = "onnx.Scan"(%s, %x) ({
  ^bb0(%a: tensor<2xf32>, %b: tensor<2xf32>):
    %z = onnx.Add %a, %b {opset = 20} : tensor<2xf32>
    stablehlo.return %z, %z : tensor<2xf32>, tensor<2xf32>
  }) {num_scan_inputs = 1, opset = 20} : (tensor<2xf32>, tensor<3x2xf32>) -> (tensor<2xf32>, tensor<3x2xf32>)
  return %y#0, %y#1 : tensor<2xf32>, tensor<3x2xf32>
}
//> - %5, %6 = onnx.Scan %0, %1 {num_scan_inputs = 1, opset = 20, typed} ({
//> - ^bb0(%7: tensor<2xf32>, %8: tensor<2xf32>):
//> -   %9 = stablehlo.add %7, %8 : tensor<2xf32>
//> -   return %9, %9 : tensor<2xf32>, tensor<2xf32>
//> - }) : tensor<2xf32>, tensor<3x2xf32>
//> + %15 = stablehlo.constant dense<0.0> : tensor<3x2xf32>
//> + %16 = stablehlo.constant dense<3> : tensor<i32>
//> + %17 = stablehlo.constant dense<0> : tensor<i32>
//> + %36, %5, %6 = stablehlo.while %17, %0, %15 ({
//> + ^bb0(%18: tensor<i32>, %19: tensor<2xf32>, %20: tensor<3x2xf32>):
//> +   %22 = stablehlo.compare %18, %16 {comparison_direction = LT} : tensor<i1>
//> +   return %22 : tensor<i1>
//> + }, {
//> + ^bb0(%23: tensor<i32>, %24: tensor<2xf32>, %25: tensor<3x2xf32>):
//> +   %26 = stablehlo.constant dense<1> : tensor<i32>
//> +   %27 = stablehlo.add %23, %26 : tensor<i32>
//> and 9 more lines
