// rule: fuse_activation

func.func @relu6(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %s = tfl.add %a, %b : tensor<4xf32>
  %l = stablehlo.constant dense<0.0> : tensor<4xf32>
  %h = stablehlo.constant dense<6.0> : tensor<4xf32>
  %y = stablehlo.clamp %l, %s, %h : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %2 = tfl.add %0, %1 : tensor<4xf32>
//> - %3 = stablehlo.constant dense<0.0> : tensor<4xf32>
//> - %4 = stablehlo.constant dense<6.0> : tensor<4xf32>
//> - %5 = stablehlo.clamp %3, %2, %4 : tensor<4xf32>
//> + %5 = tfl.add %0, %1 {fused_activation_function = RELU6} : tensor<4xf32>

func.func @second_reader(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %s = tfl.add %a, %b : tensor<4xf32>
  %l = stablehlo.constant dense<0.0> : tensor<4xf32>
  %y = stablehlo.maximum %s, %l : tensor<4xf32>
  return %y, %s : tensor<4xf32>, tensor<4xf32>
}
//> refused: other users need the result without the activation
