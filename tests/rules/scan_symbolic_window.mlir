// rule: scan_symbolic_window

func.func @running_maximum(%x: tensor<{n}xf32>) -> tensor<{n}xf32> {
  %start = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %size = layer.sizes {sizes = [#dim<n>]} : tensor<1xi32>
  %padding = layer.sizes {sizes = [#dim<n-1>, 0]} : tensor<1x2xi32>
  %y = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %start, %size, %one, %one, %one, %padding) {called_computations = [@greater]} : (tensor<{n}xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<{n}xf32>
  return %y : tensor<{n}xf32>
}
func.func private @greater(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %y = stablehlo.maximum %a, %b : tensor<f32>
  return %y : tensor<f32>
}
//> - %1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %2 = stablehlo.constant dense<1> : tensor<1xi32>
//> - %3 = layer.sizes {sizes = [#dim<n>]} : tensor<1xi32>
//> - %4 = layer.sizes {sizes = [#dim<n-1>, 0]} : tensor<1x2xi32>
//> - %5 = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%0, %1, %3, %2, %2, %2, %4) {called_computations = [@greater]} : tensor<{n}xf32>
//> + %9 = layer.sizes {sizes = [#dim<n>]} : tensor<i32>
//> + %10 = stablehlo.constant dense<1> : tensor<i32>
//> + %36, %5 = stablehlo.while %10, %0 ({
//> + ^bb0(%11: tensor<i32>, %12: tensor<{n}xf32>):
//> +   %14 = stablehlo.compare %11, %9 {comparison_direction = LT} : tensor<i1>
//> +   return %14 : tensor<i1>
//> + }, {
//> + ^bb0(%15: tensor<i32>, %16: tensor<{n}xf32>):
//> +   %17 = stablehlo.iota {iota_dimension = 0} : tensor<{n}xi32>
//> +   %18 = stablehlo.negate %15 : tensor<i32>
//> +   %19 = stablehlo.add %17, %18 : tensor<{n}xi32>
//> and 15 more lines
