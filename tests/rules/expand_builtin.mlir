// rule: expand_builtin

func.func @elu(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = tfl.elu %x : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = tfl.elu %0 : tensor<2x3xf32>
//> + %2 = stablehlo.exponential_minus_one %0 : tensor<2x3xf32>
//> + %3 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %4 = stablehlo.multiply %2, %3 : tensor<2x3xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %6 = stablehlo.compare %0, %5 {comparison_direction = LT} : tensor<2x3xi1>
//> + %1 = stablehlo.select %6, %4, %0 : tensor<2x3xf32>

func.func @computed_axis(%x: tensor<2x3xf32>, %flag: tensor<i1>) -> tensor<2x3xf32> {
  %axis = tfl.cast %flag : tensor<i32>
  %y = tfl.cumsum %x, %axis : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = tfl.cast %1 : tensor<i32>
//> + %2 = stablehlo.convert %1 : tensor<i32>
//> refused: its `axis` depends on the data, not only on shapes
