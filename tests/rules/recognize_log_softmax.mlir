// rule: recognize_log_softmax

func.func @vector(%x: tensor<3xf32>) -> tensor<3xf32> {
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %m = stablehlo.reduce(%x init: %n) applies stablehlo.maximum across dimensions = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  %s = stablehlo.subtract %x, %m : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  %e = stablehlo.exponential %s : tensor<3xf32>
  %t = stablehlo.reduce(%e init: %z) applies stablehlo.add across dimensions = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  %l = stablehlo.log %t : tensor<f32>
  %y = stablehlo.subtract %s, %l : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %2 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %6 = stablehlo.reduce %0, %1 applies stablehlo.maximum {dimensions = [0]} : tensor<f32>
//> - %7 = stablehlo.subtract %0, %6 : tensor<3xf32>
//> - %8 = stablehlo.exponential %7 : tensor<3xf32>
//> - %12 = stablehlo.reduce %8, %2 applies stablehlo.add {dimensions = [0]} : tensor<f32>
//> - %13 = stablehlo.log %12 : tensor<f32>
//> - %14 = stablehlo.subtract %7, %13 : tensor<3xf32>
//> + %14 = layer.log_softmax %0 {axis = 0} : tensor<3xf32>

func.func @shared_logits(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %m = stablehlo.reduce(%x init: %n) applies stablehlo.maximum across dimensions = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  %s = stablehlo.subtract %x, %m : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  %e = stablehlo.exponential %s : tensor<3xf32>
  %t = stablehlo.reduce(%e init: %z) applies stablehlo.add across dimensions = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  %l = stablehlo.log %t : tensor<f32>
  %y = stablehlo.subtract %s, %l : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return %y, %s : tensor<3xf32>, tensor<3xf32>
}
//> refused: the shifted logits or their exponential have other users, so they would be computed twice
