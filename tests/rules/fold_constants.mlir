// rule: fold_constants

func.func @sum(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = stablehlo.constant dense<[-0.1, -1.2]> : tensor<2xf32>
  %b = stablehlo.constant dense<[-0.4, 0.1]> : tensor<2xf32>
  %c = stablehlo.add %a, %b : tensor<2xf32>
  %y = stablehlo.multiply %x, %c : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %1 = stablehlo.constant dense<[-0.1, -1.2]> : tensor<2xf32>
//> - %2 = stablehlo.constant dense<[-0.4, 0.1]> : tensor<2xf32>
//> - %3 = stablehlo.add %1, %2 : tensor<2xf32>
//> + %3 = stablehlo.constant dense<[-0.5, -1.1]> : tensor<2xf32>

func.func @with_a_region(%x: tensor<f32>) -> tensor<f32> {
  %a = stablehlo.constant dense<[0.5, -1.5, -1.3]> : tensor<3xf32>
  %i = stablehlo.constant dense<0.0> : tensor<f32>
  %c = stablehlo.reduce(%a init: %i) applies stablehlo.add across dimensions = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  %y = stablehlo.multiply %x, %c : tensor<f32>
  return %y : tensor<f32>
}
//> - %1 = stablehlo.constant dense<[0.5, -1.5, -1.3]> : tensor<3xf32>
//> - %2 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %6 = stablehlo.reduce %1, %2 applies stablehlo.add {dimensions = [0]} : tensor<f32>
//> + %6 = stablehlo.constant dense<-2.3> : tensor<f32>

func.func @long_iota(%x: tensor<100000xf32>) -> tensor<100000xf32> {
  %i = stablehlo.iota dim = 0 : tensor<100000xf32>
  %y = stablehlo.add %x, %i : tensor<100000xf32>
  return %y : tensor<100000xf32>
}
//> refused: the result is much larger than its operands
