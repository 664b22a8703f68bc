// rule: legalize_slice

func.func @strided(%x: tensor<4x7xf32>) -> tensor<2x3xf32> {
  %y = stablehlo.slice %x [1:3, 0:7:3] : (tensor<4x7xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = stablehlo.slice %0 {start_indices = [1, 0], limit_indices = [3, 7], strides = [1, 3]} : tensor<2x3xf32>
//> + %2 = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
//> + %3 = stablehlo.constant dense<[3, 7]> : tensor<2xi32>
//> + %4 = stablehlo.constant dense<[1, 3]> : tensor<2xi32>
//> + %1 = tfl.strided_slice %0, %2, %3, %4 {begin_mask = 0, end_mask = 0, shrink_axis_mask = 0} : tensor<2x3xf32>
