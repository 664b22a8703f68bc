// rule: merge_pads

func.func @same_value(%x: tensor<3xf32>) -> tensor<6xf32> {
  %v = stablehlo.constant dense<1.5> : tensor<f32>
  %a = stablehlo.pad %x, %v, low = [1], high = [0], interior = [1] : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  %y = stablehlo.pad %a, %v, low = [-2], high = [2], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<6xf32>
  return %y : tensor<6xf32>
}
//> - %2 = stablehlo.pad %0, %1 {edge_padding_low = [1], edge_padding_high = [0], interior_padding = [1]} : tensor<6xf32>
//> - %3 = stablehlo.pad %2, %1 {edge_padding_low = [-2], edge_padding_high = [2], interior_padding = [0]} : tensor<6xf32>
//> + %3 = stablehlo.pad %0, %1 {edge_padding_low = [-1], edge_padding_high = [2], interior_padding = [1]} : tensor<6xf32>
