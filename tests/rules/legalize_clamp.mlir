// rule: legalize_clamp

func.func @crossed_bounds(%l: tensor<4xf32>, %x: tensor<4xf32>, %h: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.clamp %l, %x, %h : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %3 = stablehlo.clamp %0, %1, %2 : tensor<4xf32>
//> + %4 = tfl.maximum %1, %0 : tensor<4xf32>
//> + %3 = tfl.minimum %4, %2 : tensor<4xf32>
