// rule: fold_constant_subgraph

func.func @mean_distance(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<300xf32>
  %1 = stablehlo.reshape %0 : (tensor<300xf32>) -> tensor<300x1xf32>
  %2 = stablehlo.subtract %1, %0 : (tensor<300x1xf32>, tensor<300xf32>) -> tensor<300x300xf32>
  %3 = stablehlo.abs %2 : (tensor<300x300xf32>) -> tensor<300x300xf32>
  %4 = stablehlo.constant dense<0.0> : tensor<f32>
  %5 = stablehlo.reduce(%3 init: %4) applies stablehlo.add across dimensions = [0, 1] : (tensor<300x300xf32>, tensor<f32>) -> tensor<f32>
  %6 = stablehlo.add %x, %5 : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %6 : tensor<2xf32>
}
//> - %1 = stablehlo.iota {iota_dimension = 0} : tensor<300xf32>
//> - %2 = stablehlo.reshape %1 : tensor<300x1xf32>
//> - %3 = stablehlo.subtract %2, %1 : tensor<300x300xf32>
//> - %4 = stablehlo.abs %3 : tensor<300x300xf32>
//> - %5 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %9 = stablehlo.reduce %4, %5 applies stablehlo.add {dimensions = [0, 1]} : tensor<f32>
//> + %9 = stablehlo.constant dense<8999900.0> : tensor<f32>
