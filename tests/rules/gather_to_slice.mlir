// rule: gather_to_slice

func.func @every_other(%x: tensor<2x6xf32>) -> tensor<2x3xf32> {
  %i = stablehlo.constant dense<[1, 3, 5]> : tensor<3xi32>
  %y = tfl.gather %x, %i {axis = 1, batch_dims = 0} : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<[1, 3, 5]> : tensor<3xi32>
//> - %2 = tfl.gather %0, %1 {axis = 1, batch_dims = 0} : tensor<2x3xf32>
//> + %2 = stablehlo.slice %0 {start_indices = [0, 1], limit_indices = [2, 6], strides = [1, 2]} : tensor<2x3xf32>
