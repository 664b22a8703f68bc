// rule: legalize_clamp

func.func @crossed_bounds(%l: tensor<4xf32>, %x: tensor<4xf32>, %h: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.clamp %l, %x, %h : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %3 = stablehlo.clamp %0, %1, %2 : tensor<4xf32>
//> + %4 = stablehlo.maximum %1, %0 : tensor<4xf32>
//> + %3 = tfl.minimum %4, %2 : tensor<4xf32>

func.func @unit_range(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.constant dense<1.0> : tensor<f32>
  %2 = stablehlo.clamp %0, %x, %1 : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
//> - %3 = stablehlo.clamp %1, %0, %2 : tensor<4xf32>
//> + %4 = stablehlo.maximum %0, %1 : tensor<4xf32>
//> + %3 = tfl.minimum %4, %2 : tensor<4xf32>
