// rule: remove_identity

func.func @whole_slice(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = stablehlo.slice %x [0:3] : (tensor<3xf32>) -> tensor<3xf32>
  %y = stablehlo.abs %a : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.slice %0 {start_indices = [0], limit_indices = [3], strides = [1]} : tensor<3xf32>
//>   %1 becomes %0

func.func @shifting_pad_stays(%x: tensor<3xf32>, %v: tensor<f32>) -> tensor<3xf32> {
  %y = stablehlo.pad %x, %v, low = [1], high = [-1], interior = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> unchanged
