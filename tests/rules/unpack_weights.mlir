// rule: unpack_weights

func.func @half(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %h = stablehlo.constant dense<[0.5, 1.5, -2.0]> : tensor<3xf16>
  %w = tfl.dequantize %h : tensor<3xf32>
  %y = tfl.mul %x, %w : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<[0.5, 1.5, -2.0]> : tensor<3xf16>
//> - %2 = tfl.dequantize %1 : tensor<3xf32>
//> + %2 = stablehlo.constant dense<[0.5, 1.5, -2.0]> : tensor<3xf32>
