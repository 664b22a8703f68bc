// rule: dequantize_earlier

func.func @padded(%x: tensor<4xf32>) -> tensor<6xf32> {
  %a = layer.quantize %x {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xi8>
  %z = stablehlo.constant dense<7> : tensor<i8>
  %p = stablehlo.pad %a, %z, low = [1], high = [1], interior = [0] : (tensor<4xi8>, tensor<i8>) -> tensor<6xi8>
  %y = layer.dequantize %p {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<6xf32>
  return %y : tensor<6xf32>
}
//> - %2 = stablehlo.constant dense<7> : tensor<i8>
//> - %3 = stablehlo.pad %1, %2 {edge_padding_low = [1], edge_padding_high = [1], interior_padding = [0]} : tensor<6xi8>
//> - %4 = layer.dequantize %3 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<6xf32>
//> + %5 = layer.dequantize %1 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
//> + %6 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %4 = stablehlo.pad %5, %6 {edge_padding_low = [1], edge_padding_high = [1], interior_padding = [0]} : tensor<6xf32>

func.func @greatest(%x: tensor<2x4xf32>) -> tensor<2xf32> {
  %a = layer.quantize %x {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<2x4xi8>
  %z = stablehlo.constant dense<-128> : tensor<i8>
  %p = stablehlo.reduce(%a init: %z) applies stablehlo.maximum across dimensions = [1] : (tensor<2x4xi8>, tensor<i8>) -> tensor<2xi8>
  %y = layer.dequantize %p {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %2 = stablehlo.constant dense<-128> : tensor<i8>
//> - %6 = stablehlo.reduce %1, %2 applies stablehlo.maximum {dimensions = [1]} : tensor<2xi8>
//> - %7 = layer.dequantize %6 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<2xf32>
//> + %8 = layer.dequantize %1 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<2x4xf32>
//> + %9 = stablehlo.constant dense<-6.25> : tensor<f32>
//> + %13 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %14 = stablehlo.reduce %8, %13 applies stablehlo.maximum {dimensions = [1]} : tensor<2xf32>
//> + %7 = stablehlo.maximum %14, %9 : tensor<2xf32>
