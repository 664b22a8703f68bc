// rule: reduce_single_element

func.func @with_a_start(%x: tensor<3x1xf32>, %s: tensor<f32>) -> tensor<3xf32> {
  %y = stablehlo.reduce(%x init: %s) applies stablehlo.add across dimensions = [1] : (tensor<3x1xf32>, tensor<f32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %5 = stablehlo.reduce %0, %1 applies stablehlo.add {dimensions = [1]} : tensor<3xf32>
//> + %6 = stablehlo.reshape %0 : tensor<3xf32>
//> + %5 = stablehlo.add %1, %6 : tensor<3xf32>
