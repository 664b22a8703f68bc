// rule: legalize_relu

func.func @unit_range(%x: tensor<4xf32>) -> tensor<4xf32> {
  %l = stablehlo.constant dense<0.0> : tensor<f32>
  %h = stablehlo.constant dense<1.0> : tensor<f32>
  %y = stablehlo.clamp %l, %x, %h : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %2 = stablehlo.constant dense<1.0> : tensor<f32>
//> - %3 = stablehlo.clamp %1, %0, %2 : tensor<4xf32>
//> + %3 = tfl.relu_0_to_1 %0 : tensor<4xf32>
