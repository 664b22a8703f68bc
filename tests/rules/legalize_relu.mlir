// rule: legalize_relu

func.func @six(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.constant dense<6.0> : tensor<f32>
  %2 = stablehlo.clamp %0, %x, %1 : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %2 = stablehlo.constant dense<6.0> : tensor<f32>
//> - %3 = stablehlo.clamp %1, %0, %2 : tensor<4xf32>
//> + %3 = tfl.relu6 %0 : tensor<4xf32>
