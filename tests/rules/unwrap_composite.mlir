// rule: unwrap_composite

func.func @erf(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = stablehlo.composite "chlo.erf" %x {decomposition = @impl, version = 1 : i32} : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
func.func private @impl(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = chlo.erf %x : tensor<3xf32> -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.composite %0 {name = "chlo.erf", decomposition = "impl"} : tensor<3xf32>
//> + %1 = chlo.erf %0 : tensor<3xf32>
