// rule: pad_symbolic_window

func.func @same_at_stride_two(%x: tensor<{n}xf32>) -> tensor<{floordiv(n+1,2)}xf32> {
  %start = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %padding = layer.sizes {sizes = [0, #dim<2*floordiv(n+1,2)-n>]} : tensor<1x2xi32>
  %y = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %start, %two, %two, %one, %one, %padding) {called_computations = [@greater]} : (tensor<{n}xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<{floordiv(n+1,2)}xf32>
  return %y : tensor<{floordiv(n+1,2)}xf32>
}
func.func private @greater(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %y = stablehlo.maximum %a, %b : tensor<f32>
  return %y : tensor<f32>
}
//> - %2 = stablehlo.constant dense<1> : tensor<1xi32>
//> - %3 = stablehlo.constant dense<2> : tensor<1xi32>
//> - %4 = layer.sizes {sizes = [0, #dim<2*floordiv(n+1,2)-n>]} : tensor<1x2xi32>
//> - %5 = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%0, %1, %3, %3, %2, %2, %4) {called_computations = [@greater]} : tensor<{floordiv(n+1,2)}xf32>
//> + %9 = stablehlo.constant dense<0> : tensor<1xi32>
//> + %10 = stablehlo.constant dense<0> : tensor<1xi32>
//> + %11 = layer.sizes {sizes = [#dim<2*floordiv(n+1,2)-n>]} : tensor<1xi32>
//> + %12 = stablehlo.dynamic_pad %0, %1, %10, %11, %9 : tensor<{2*floordiv(n+1,2)}xf32>
//> + %5 = stablehlo.reduce_window %12, %1 applies stablehlo.maximum {window_dimensions = [2], window_strides = [2]} : tensor<{floordiv(n+1,2)}xf32>
