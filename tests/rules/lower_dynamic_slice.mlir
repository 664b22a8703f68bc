// rule: lower_dynamic_slice

func.func @clamped(%x: tensor<5x3xf32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<2x3xf32> {
  %y = stablehlo.dynamic_slice %x, %i, %j, sizes = [2, 3] : (tensor<5x3xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %3 = stablehlo.dynamic_slice %0, %1, %2 {slice_sizes = [2, 3]} : tensor<2x3xf32>
//> + %4 = stablehlo.constant dense<0> : tensor<i32>
//> + %5 = stablehlo.maximum %1, %4 : tensor<i32>
//> + %6 = stablehlo.constant dense<3> : tensor<i32>
//> + %7 = stablehlo.minimum %5, %6 : tensor<i32>
//> + %9 = stablehlo.constant dense<[0, 1]> : tensor<2xi32>
//> + %10 = stablehlo.add %7, %9 : tensor<2xi32>
//> + %3 = tfl.gather %0, %10 {axis = 0, batch_dims = 0} : tensor<2x3xf32>
