// rule: slice_of_concatenation

func.func @second_part(%a: tensor<2xf32>, %b: tensor<4xf32>) -> tensor<2xf32> {
  %c = stablehlo.concatenate %a, %b, dim = 0 : (tensor<2xf32>, tensor<4xf32>) -> tensor<6xf32>
  %y = stablehlo.slice %c [3:5] : (tensor<6xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %2 = stablehlo.concatenate %0, %1 {dimension = 0} : tensor<6xf32>
//> - %3 = stablehlo.slice %2 {start_indices = [3], limit_indices = [5], strides = [1]} : tensor<2xf32>
//> + %3 = stablehlo.slice %1 {start_indices = [1], limit_indices = [3], strides = [1]} : tensor<2xf32>

func.func @across_parts_stays(%a: tensor<2xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %c = stablehlo.concatenate %a, %b, dim = 0 : (tensor<2xf32>, tensor<4xf32>) -> tensor<6xf32>
  %y = stablehlo.slice %c [1:5] : (tensor<6xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
//> unchanged
