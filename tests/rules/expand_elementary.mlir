// rule: expand_elementary

func.func @cube_root_keeps_its_sign(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.cbrt %x : tensor<8xf32>
  return %y : tensor<8xf32>
}
//> - %1 = stablehlo.cbrt %0 : tensor<8xf32>
//> + %2 = stablehlo.abs %0 : tensor<8xf32>
//> + %3 = stablehlo.constant dense<0.33333334> : tensor<f32>
//> + %4 = stablehlo.power %2, %3 : tensor<8xf32>
//> + %5 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %6 = stablehlo.compare %0, %5 {comparison_direction = LT} : tensor<8xi1>
//> + %7 = stablehlo.negate %4 : tensor<8xf32>
//> + %1 = stablehlo.select %6, %7, %4 : tensor<8xf32>

func.func @tiny_arguments(%x: tensor<3xf32>) -> tensor<3xf32> {
  %c = stablehlo.constant dense<[1.0e-12, 1.0e-6, 0.1]> : tensor<3xf32>
  %t = stablehlo.multiply %x, %c : tensor<3xf32>
  %l = stablehlo.log_plus_one %t : tensor<3xf32>
  %e = stablehlo.exponential_minus_one %l : tensor<3xf32>
  %y = stablehlo.divide %e, %c : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %3 = stablehlo.log_plus_one %2 : tensor<3xf32>
//> + %6 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %7 = stablehlo.add %2, %6 : tensor<3xf32>
//> + %8 = stablehlo.log %7 : tensor<3xf32>
//> + %9 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %10 = stablehlo.subtract %7, %9 : tensor<3xf32>
//> + %11 = stablehlo.divide %2, %10 : tensor<3xf32>
//> + %12 = stablehlo.multiply %8, %11 : tensor<3xf32>
//> + %13 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %14 = stablehlo.compare %7, %13 {comparison_direction = EQ} : tensor<3xi1>
//> + %15 = stablehlo.constant dense<0x7F800000> : tensor<f32>
//> + %16 = stablehlo.compare %2, %15 {comparison_direction = EQ} : tensor<3xi1>
//> + %17 = stablehlo.or %14, %16 : tensor<3xi1>
//> + %3 = stablehlo.select %17, %2, %12 : tensor<3xf32>
//> - %4 = stablehlo.exponential_minus_one %3 : tensor<3xf32>
//> + %19 = stablehlo.exponential %3 : tensor<3xf32>
//> and 13 more lines

func.func @hyperbolic(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  %s = chlo.sinh %x : tensor<8xf32> -> tensor<8xf32>
  %a = chlo.asinh %x : tensor<8xf32> -> tensor<8xf32>
  %c = chlo.cosh %x : tensor<8xf32> -> tensor<8xf32>
  %y = chlo.acosh %c : tensor<8xf32> -> tensor<8xf32>
  return %s, %a, %y : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}
//> - %1 = chlo.sinh %0 : tensor<8xf32>
//> + %5 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %6 = stablehlo.multiply %0, %5 : tensor<8xf32>
//> + %7 = stablehlo.exponential %6 : tensor<8xf32>
//> + %8 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %9 = stablehlo.multiply %7, %8 : tensor<8xf32>
//> + %10 = stablehlo.multiply %9, %7 : tensor<8xf32>
//> + %11 = stablehlo.negate %0 : tensor<8xf32>
//> + %12 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %13 = stablehlo.multiply %11, %12 : tensor<8xf32>
//> + %14 = stablehlo.exponential %13 : tensor<8xf32>
//> + %15 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %16 = stablehlo.multiply %14, %15 : tensor<8xf32>
//> + %17 = stablehlo.multiply %16, %14 : tensor<8xf32>
//> + %18 = stablehlo.subtract %10, %17 : tensor<8xf32>
//> + %19 = stablehlo.abs %0 : tensor<8xf32>
//> and 102 more lines

func.func @inverse_trigonometric(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  %t = stablehlo.sine %x : tensor<8xf32>
  %s = chlo.asin %t : tensor<8xf32> -> tensor<8xf32>
  %c = chlo.acos %t : tensor<8xf32> -> tensor<8xf32>
  %y = chlo.atanh %t : tensor<8xf32> -> tensor<8xf32>
  return %s, %c, %y : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}
//> - %2 = chlo.asin %1 : tensor<8xf32>
//> + %5 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %6 = stablehlo.subtract %5, %1 : tensor<8xf32>
//> + %7 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %8 = stablehlo.add %1, %7 : tensor<8xf32>
//> + %9 = stablehlo.multiply %6, %8 : tensor<8xf32>
//> + %10 = stablehlo.sqrt %9 : tensor<8xf32>
//> + %2 = stablehlo.atan2 %1, %10 : tensor<8xf32>
//> - %3 = chlo.acos %1 : tensor<8xf32>
//> + %12 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %13 = stablehlo.subtract %12, %1 : tensor<8xf32>
//> + %14 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %15 = stablehlo.add %1, %14 : tensor<8xf32>
//> + %16 = stablehlo.multiply %13, %15 : tensor<8xf32>
//> + %17 = stablehlo.sqrt %16 : tensor<8xf32>
//> + %3 = stablehlo.atan2 %17, %1 : tensor<8xf32>
//> and 35 more lines

func.func @ties_go_away_from_zero(%x: tensor<8xf32>) -> tensor<8xf32> {
  %f = stablehlo.floor %x : tensor<8xf32>
  %h = stablehlo.constant dense<0.5> : tensor<8xf32>
  %a = stablehlo.add %f, %h : tensor<8xf32>
  %y = stablehlo.round_nearest_afz %a : tensor<8xf32>
  return %y : tensor<8xf32>
}
//> - %4 = stablehlo.round_nearest_afz %3 : tensor<8xf32>
//> + %5 = stablehlo.abs %3 : tensor<8xf32>
//> + %6 = stablehlo.floor %5 : tensor<8xf32>
//> + %7 = stablehlo.abs %3 : tensor<8xf32>
//> + %8 = stablehlo.subtract %7, %6 : tensor<8xf32>
//> + %9 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %10 = stablehlo.compare %8, %9 {comparison_direction = GE} : tensor<8xi1>
//> + %11 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %12 = stablehlo.add %6, %11 : tensor<8xf32>
//> + %13 = stablehlo.select %10, %12, %6 : tensor<8xf32>
//> + %14 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %15 = stablehlo.compare %3, %14 {comparison_direction = LT} : tensor<8xi1>
//> + %16 = stablehlo.negate %13 : tensor<8xf32>
//> + %4 = stablehlo.select %15, %16, %13 : tensor<8xf32>
