// rule: inline_call

func.func @twice(%x: tensor<3xf32>) -> tensor<3xf32> {
  %a = call @f(%x) : (tensor<3xf32>) -> tensor<3xf32>
  %y = call @f(%a) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
func.func private @f(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = stablehlo.sine %x : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = func.call @f(%0) : tensor<3xf32>
//> + %1 = stablehlo.sine %0 : tensor<3xf32>
//> - %2 = func.call @f(%1) : tensor<3xf32>
//> + %2 = stablehlo.sine %1 : tensor<3xf32>
