// rule: absorb_broadcast

func.func @rows(%x: tensor<3x3xf32>, %b: tensor<3xf32>) -> tensor<3x3xf32> {
  %c = stablehlo.broadcast_in_dim %b, dims = [0] : (tensor<3xf32>) -> tensor<3x3xf32>
  %y = stablehlo.add %x, %c : tensor<3x3xf32>
  return %y : tensor<3x3xf32>
}
//> - %2 = stablehlo.broadcast_in_dim %1 {broadcast_dimensions = [0]} : tensor<3x3xf32>
//> - %3 = stablehlo.add %0, %2 : tensor<3x3xf32>
//> + %4 = stablehlo.reshape %1 : tensor<3x1xf32>
//> + %3 = stablehlo.add %0, %4 : tensor<3x3xf32>

func.func @both_narrow(%a: tensor<3xf32>) -> tensor<2x3xf32> {
  %c = stablehlo.broadcast_in_dim %a, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %k = stablehlo.constant dense<2.0> : tensor<2x3xf32>
  %y = stablehlo.multiply %c, %k : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = stablehlo.broadcast_in_dim %0 {broadcast_dimensions = [1]} : tensor<2x3xf32>
//> - %2 = stablehlo.constant dense<2.0> : tensor<2x3xf32>
//> - %3 = stablehlo.multiply %1, %2 : tensor<2x3xf32>
//> + %4 = stablehlo.constant dense<2.0> : tensor<f32>
//> + %5 = stablehlo.multiply %0, %4 : tensor<3xf32>
//> + %3 = stablehlo.broadcast_in_dim %5 {broadcast_dimensions = [1]} : tensor<2x3xf32>
