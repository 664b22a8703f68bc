// rule: raise_builtin

func.func @fused_activation(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = tfl.add %a, %b {fused_activation_function = RELU} : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = tfl.add %0, %1 {fused_activation_function = RELU} : tensor<2x3xf32>
//> + %3 = stablehlo.add %0, %1 : tensor<2x3xf32>
//> + %4 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %2 = stablehlo.maximum %3, %4 : tensor<2x3xf32>

func.func @outside_the_op_table(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<2x3xf32> {
  %y = tfl.pack %a, %b {axis = 0, values_count = 2} : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = tfl.pack %0, %1 {axis = 0, values_count = 2} : tensor<2x3xf32>
//> + %3 = stablehlo.reshape %0 : tensor<1x3xf32>
//> + %4 = stablehlo.reshape %1 : tensor<1x3xf32>
//> + %2 = stablehlo.concatenate %3, %4 {dimension = 0} : tensor<2x3xf32>

func.func @not_basic(%a: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = tfl.elu %a : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> unchanged
