// rule: expand_layer

func.func @softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = layer.softmax %x {axis = 1} : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = layer.softmax %0 {axis = 1} : tensor<2x3xf32>
//> + %5 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %6 = stablehlo.reduce %0, %5 applies stablehlo.maximum {dimensions = [1]} : tensor<2xf32>
//> + %7 = stablehlo.reshape %6 : tensor<2x1xf32>
//> + %8 = stablehlo.subtract %0, %7 : tensor<2x3xf32>
//> + %9 = stablehlo.exponential %8 : tensor<2x3xf32>
//> + %13 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %14 = stablehlo.reduce %9, %13 applies stablehlo.add {dimensions = [1]} : tensor<2xf32>
//> + %15 = stablehlo.reshape %14 : tensor<2x1xf32>
//> + %1 = stablehlo.divide %9, %15 : tensor<2x3xf32>

func.func @log_softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = layer.log_softmax %x {axis = 0} : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = layer.log_softmax %0 {axis = 0} : tensor<2x3xf32>
//> + %5 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %6 = stablehlo.reduce %0, %5 applies stablehlo.maximum {dimensions = [0]} : tensor<3xf32>
//> + %7 = stablehlo.reshape %6 : tensor<1x3xf32>
//> + %8 = stablehlo.subtract %0, %7 : tensor<2x3xf32>
//> + %9 = stablehlo.exponential %8 : tensor<2x3xf32>
//> + %13 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %14 = stablehlo.reduce %9, %13 applies stablehlo.add {dimensions = [0]} : tensor<3xf32>
//> + %15 = stablehlo.reshape %14 : tensor<1x3xf32>
//> + %16 = stablehlo.log %15 : tensor<1x3xf32>
//> + %1 = stablehlo.subtract %8, %16 : tensor<2x3xf32>

func.func @gelu(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = layer.gelu %x : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = layer.gelu %0 : tensor<2x3xf32>
//> + %2 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %3 = stablehlo.multiply %0, %2 : tensor<2x3xf32>
//> + %4 = stablehlo.constant dense<0.70710677> : tensor<f32>
//> + %5 = stablehlo.multiply %0, %4 : tensor<2x3xf32>
//> + %6 = chlo.erf %5 : tensor<2x3xf32>
//> + %7 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %8 = stablehlo.add %6, %7 : tensor<2x3xf32>
//> + %1 = stablehlo.multiply %3, %8 : tensor<2x3xf32>

func.func @gelu_tanh(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = layer.gelu_tanh %x : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = layer.gelu_tanh %0 : tensor<2x3xf32>
//> + %2 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %3 = stablehlo.multiply %0, %2 : tensor<2x3xf32>
//> + %4 = stablehlo.multiply %0, %0 : tensor<2x3xf32>
//> + %5 = stablehlo.multiply %4, %0 : tensor<2x3xf32>
//> + %6 = stablehlo.constant dense<0.044715> : tensor<f32>
//> + %7 = stablehlo.multiply %5, %6 : tensor<2x3xf32>
//> + %8 = stablehlo.add %0, %7 : tensor<2x3xf32>
//> + %9 = stablehlo.constant dense<0.7978846> : tensor<f32>
//> + %10 = stablehlo.multiply %8, %9 : tensor<2x3xf32>
//> + %11 = stablehlo.tanh %10 : tensor<2x3xf32>
//> + %12 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %13 = stablehlo.add %11, %12 : tensor<2x3xf32>
//> + %1 = stablehlo.multiply %3, %13 : tensor<2x3xf32>

func.func @hard_swish(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = layer.hard_swish %x : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %1 = layer.hard_swish %0 : tensor<2x3xf32>
//> + %2 = stablehlo.constant dense<3.0> : tensor<f32>
//> + %3 = stablehlo.add %0, %2 : tensor<2x3xf32>
//> + %4 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %5 = stablehlo.maximum %3, %4 : tensor<2x3xf32>
//> + %6 = stablehlo.constant dense<6.0> : tensor<f32>
//> + %7 = stablehlo.minimum %5, %6 : tensor<2x3xf32>
//> + %8 = stablehlo.multiply %0, %7 : tensor<2x3xf32>
//> + %9 = stablehlo.constant dense<6.0> : tensor<f32>
//> + %1 = stablehlo.divide %8, %9 : tensor<2x3xf32>
