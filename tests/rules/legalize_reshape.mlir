// rule: legalize_reshape

func.func @one_symbol(%x: tensor<{b}x2x3xf32>) -> tensor<{2*b}x3xf32> {
  %y = stablehlo.reshape %x : (tensor<{b}x2x3xf32>) -> tensor<{2*b}x3xf32>
  return %y : tensor<{2*b}x3xf32>
}
//> - %1 = stablehlo.reshape %0 : tensor<{2*b}x3xf32>
//> + %2 = stablehlo.constant dense<[-1, 3]> : tensor<2xi32>
//> + %1 = tfl.reshape %0, %2 : tensor<{2*b}x3xf32>

func.func @two_symbols(%x: tensor<{b}x{n}x4xf32>) -> tensor<{b}x{2*n}x2xf32> {
  %y = stablehlo.reshape %x : (tensor<{b}x{n}x4xf32>) -> tensor<{b}x{2*n}x2xf32>
  return %y : tensor<{b}x{2*n}x2xf32>
}
//> - %1 = stablehlo.reshape %0 : tensor<{b}x{2*n}x2xf32>
//> + %2 = layer.sizes {sizes = [#dim<b>, #dim<2*n>, 2]} : tensor<3xi32>
//> + %1 = tfl.reshape %0, %2 : tensor<{b}x{2*n}x2xf32>
