// rule: recognize_activation

func.func @sigmoid(%x: tensor<4xf32>) -> tensor<4xf32> {
  %o = stablehlo.constant dense<1.0> : tensor<4xf32>
  %n = stablehlo.negate %x : tensor<4xf32>
  %e = stablehlo.exponential %n : tensor<4xf32>
  %d = stablehlo.add %o, %e : tensor<4xf32>
  %y = stablehlo.divide %o, %d : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = stablehlo.constant dense<1.0> : tensor<4xf32>
//> - %2 = stablehlo.negate %0 : tensor<4xf32>
//> - %3 = stablehlo.exponential %2 : tensor<4xf32>
//> - %4 = stablehlo.add %1, %3 : tensor<4xf32>
//> - %5 = stablehlo.divide %1, %4 : tensor<4xf32>
//> + %5 = stablehlo.logistic %0 : tensor<4xf32>

func.func @gelu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %h = stablehlo.constant dense<0.5> : tensor<4xf32>
  %r = stablehlo.constant dense<-0.707106769> : tensor<4xf32>
  %a = stablehlo.multiply %x, %r : tensor<4xf32>
  %e = chlo.erfc %a : tensor<4xf32> -> tensor<4xf32>
  %b = stablehlo.multiply %h, %x : tensor<4xf32>
  %y = stablehlo.multiply %b, %e : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = stablehlo.constant dense<0.5> : tensor<4xf32>
//> - %2 = stablehlo.constant dense<-0.70710677> : tensor<4xf32>
//> - %3 = stablehlo.multiply %0, %2 : tensor<4xf32>
//> - %4 = chlo.erfc %3 : tensor<4xf32>
//> - %5 = stablehlo.multiply %1, %0 : tensor<4xf32>
//> - %6 = stablehlo.multiply %5, %4 : tensor<4xf32>
//> + %6 = layer.gelu %0 : tensor<4xf32>

func.func @hard_swish(%x: tensor<4xf32>) -> tensor<4xf32> {
  %t = stablehlo.constant dense<3.0> : tensor<4xf32>
  %z = stablehlo.constant dense<0.0> : tensor<4xf32>
  %s = stablehlo.constant dense<6.0> : tensor<4xf32>
  %a = stablehlo.add %x, %t : tensor<4xf32>
  %c = stablehlo.clamp %z, %a, %s : tensor<4xf32>
  %m = stablehlo.multiply %x, %c : tensor<4xf32>
  %y = stablehlo.divide %m, %s : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = stablehlo.constant dense<3.0> : tensor<4xf32>
//> - %2 = stablehlo.constant dense<0.0> : tensor<4xf32>
//> - %3 = stablehlo.constant dense<6.0> : tensor<4xf32>
//> - %4 = stablehlo.add %0, %1 : tensor<4xf32>
//> - %5 = stablehlo.clamp %2, %4, %3 : tensor<4xf32>
//> - %6 = stablehlo.multiply %0, %5 : tensor<4xf32>
//> - %7 = stablehlo.divide %6, %3 : tensor<4xf32>
//> + %7 = layer.hard_swish %0 : tensor<4xf32>

func.func @sigmoid_of_a_clipped_input(%x: tensor<4xf32>) -> tensor<4xf32> {
  %o = stablehlo.constant dense<1.0> : tensor<4xf32>
  %k = stablehlo.constant dense<30.0> : tensor<4xf32>
  %n = stablehlo.negate %x : tensor<4xf32>
  %m = stablehlo.minimum %n, %k : tensor<4xf32>
  %e = stablehlo.exponential %m : tensor<4xf32>
  %d = stablehlo.add %o, %e : tensor<4xf32>
  %y = stablehlo.divide %o, %d : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> unchanged

func.func @elu(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.compare GT, %x, %0 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xi1>
  %2 = stablehlo.constant dense<0.0> : tensor<f32>
  %3 = stablehlo.minimum %x, %2 : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %4 = stablehlo.exponential_minus_one %3 : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %5 = stablehlo.select %1, %x, %4 : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %5 : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %2 = stablehlo.compare %0, %1 {comparison_direction = GT} : tensor<2x3xi1>
//> - %3 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %4 = stablehlo.minimum %0, %3 : tensor<2x3xf32>
//> - %5 = stablehlo.exponential_minus_one %4 : tensor<2x3xf32>
//> - %6 = stablehlo.select %2, %0, %5 : tensor<2x3xf32>
//> + %6 = tfl.elu %0 : tensor<2x3xf32>
