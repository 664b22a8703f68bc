// rule: merge_into_clamp

func.func @relu6(%x: tensor<4xf32>) -> tensor<4xf32> {
  %l = stablehlo.constant dense<0.0> : tensor<4xf32>
  %h = stablehlo.constant dense<6.0> : tensor<4xf32>
  %a = stablehlo.maximum %x, %l : tensor<4xf32>
  %y = stablehlo.minimum %a, %h : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %3 = stablehlo.maximum %0, %1 : tensor<4xf32>
//> - %4 = stablehlo.minimum %3, %2 : tensor<4xf32>
//> + %4 = stablehlo.clamp %1, %0, %2 : tensor<4xf32>
