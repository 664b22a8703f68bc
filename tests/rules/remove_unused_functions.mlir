// rule: remove_unused_functions

func.func @alone(%x: tensor<3xf32>) -> tensor<3xf32> {
  return %x : tensor<3xf32>
}
func.func private @unused(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = stablehlo.sine %x : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - func.func private @unused(%1: tensor<3xf32>) -> tensor<3xf32> {
//> -   %2 = stablehlo.sine %1 : tensor<3xf32>
//> -   return %2 : tensor<3xf32>
//> - }
