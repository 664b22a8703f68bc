// rule: lower_softmax

func.func @inner_axis(%x: tensor<3x3x3xf32>) -> tensor<3x3x3xf32> {
  %y = layer.log_softmax %x {axis = 1} : tensor<3x3x3xf32>
  return %y : tensor<3x3x3xf32>
}
//> - %1 = layer.log_softmax %0 {axis = 1} : tensor<3x3x3xf32>
//> + %2 = stablehlo.transpose %0 {permutation = [0, 2, 1]} : tensor<3x3x3xf32>
//> + %3 = tfl.log_softmax %2 : tensor<3x3x3xf32>
//> + %1 = stablehlo.transpose %3 {permutation = [0, 2, 1]} : tensor<3x3x3xf32>
