// rule: expand_special_function

func.func @erf(%x: tensor<64xf32>) -> tensor<64xf32> {
  %y = chlo.erf %x : tensor<64xf32> -> tensor<64xf32>
  return %y : tensor<64xf32>
}
//> - %1 = chlo.erf %0 : tensor<64xf32>
//> + %2 = stablehlo.multiply %0, %0 : tensor<64xf32>
//> + %3 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %4 = stablehlo.subtract %2, %3 : tensor<64xf32>
//> + %5 = stablehlo.constant dense<2.0> : tensor<f32>
//> + %6 = stablehlo.multiply %4, %5 : tensor<64xf32>
//> + %7 = stablehlo.constant dense<1.2306056e-6> : tensor<f32>
//> + %8 = stablehlo.constant dense<-1.7669068e-5> : tensor<f32>
//> + %9 = stablehlo.multiply %7, %6 : tensor<64xf32>
//> + %10 = stablehlo.add %9, %8 : tensor<64xf32>
//> + %11 = stablehlo.constant dense<0.00021751355> : tensor<f32>
//> + %12 = stablehlo.multiply %10, %6 : tensor<64xf32>
//> + %13 = stablehlo.add %12, %11 : tensor<64xf32>
//> + %14 = stablehlo.constant dense<-0.0022854195> : tensor<f32>
//> + %15 = stablehlo.multiply %13, %6 : tensor<64xf32>
//> + %16 = stablehlo.add %15, %14 : tensor<64xf32>
//> and 72 more lines

func.func @erfc_tail(%x: tensor<64xf32>) -> tensor<64xf32> {
  %c = stablehlo.constant dense<2.0> : tensor<64xf32>
  %a = stablehlo.multiply %x, %c : tensor<64xf32>
  %e = chlo.erfc %a : tensor<64xf32> -> tensor<64xf32>
  %y = stablehlo.log %e : tensor<64xf32>
  return %y : tensor<64xf32>
}
//> - %3 = chlo.erfc %2 : tensor<64xf32>
//> + %5 = stablehlo.abs %2 : tensor<64xf32>
//> + %6 = stablehlo.constant dense<10.5> : tensor<f32>
//> + %7 = stablehlo.minimum %5, %6 : tensor<64xf32>
//> + %8 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %9 = stablehlo.multiply %7, %8 : tensor<64xf32>
//> + %10 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %11 = stablehlo.add %9, %10 : tensor<64xf32>
//> + %12 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %13 = stablehlo.divide %12, %11 : tensor<64xf32>
//> + %14 = stablehlo.multiply %7, %7 : tensor<64xf32>
//> + %15 = stablehlo.negate %14 : tensor<64xf32>
//> + %16 = stablehlo.exponential %15 : tensor<64xf32>
//> + %17 = stablehlo.multiply %16, %13 : tensor<64xf32>
//> + %18 = stablehlo.constant dense<0.58> : tensor<f32>
//> + %19 = stablehlo.subtract %13, %18 : tensor<64xf32>
//> and 36 more lines

func.func @erf_inv(%x: tensor<64xf32>) -> tensor<64xf32> {
  %t = stablehlo.sine %x : tensor<64xf32>
  %y = chlo.erf_inv %t : tensor<64xf32> -> tensor<64xf32>
  return %y : tensor<64xf32>
}
//> - %2 = chlo.erf_inv %1 : tensor<64xf32>
//> + %3 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %4 = stablehlo.subtract %3, %1 : tensor<64xf32>
//> + %5 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %6 = stablehlo.add %1, %5 : tensor<64xf32>
//> + %7 = stablehlo.multiply %4, %6 : tensor<64xf32>
//> + %8 = stablehlo.log %7 : tensor<64xf32>
//> + %9 = stablehlo.negate %8 : tensor<64xf32>
//> + %10 = stablehlo.sqrt %9 : tensor<64xf32>
//> + %11 = stablehlo.constant dense<3.15> : tensor<f32>
//> + %12 = stablehlo.subtract %10, %11 : tensor<64xf32>
//> + %13 = stablehlo.constant dense<1.0526316> : tensor<f32>
//> + %14 = stablehlo.multiply %12, %13 : tensor<64xf32>
//> + %15 = stablehlo.constant dense<-1.929994e-5> : tensor<f32>
//> + %16 = stablehlo.constant dense<7.23937e-5> : tensor<f32>
//> + %17 = stablehlo.multiply %15, %14 : tensor<64xf32>
//> and 72 more lines

func.func @lgamma(%x: tensor<64xf32>) -> tensor<64xf32> {
  %c = stablehlo.constant dense<3.0> : tensor<64xf32>
  %a = stablehlo.multiply %x, %c : tensor<64xf32>
  %y = chlo.lgamma %a : tensor<64xf32> -> tensor<64xf32>
  return %y : tensor<64xf32>
}
//> - %3 = chlo.lgamma %2 : tensor<64xf32>
//> + %4 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %5 = stablehlo.compare %2, %4 {comparison_direction = LT} : tensor<64xi1>
//> + %6 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %7 = stablehlo.subtract %6, %2 : tensor<64xf32>
//> + %8 = stablehlo.select %5, %7, %2 : tensor<64xf32>
//> + %9 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %10 = stablehlo.compare %8, %9 {comparison_direction = LT} : tensor<64xi1>
//> + %11 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %12 = stablehlo.add %8, %11 : tensor<64xf32>
//> + %13 = stablehlo.select %10, %12, %8 : tensor<64xf32>
//> + %14 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %15 = stablehlo.subtract %13, %14 : tensor<64xf32>
//> + %16 = stablehlo.constant dense<2.0> : tensor<f32>
//> + %17 = stablehlo.subtract %13, %16 : tensor<64xf32>
//> + %18 = stablehlo.multiply %15, %17 : tensor<64xf32>
//> and 88 more lines

func.func @digamma(%x: tensor<64xf32>) -> tensor<64xf32> {
  %y = chlo.digamma %x : tensor<64xf32> -> tensor<64xf32>
  return %y : tensor<64xf32>
}
//> - %1 = chlo.digamma %0 : tensor<64xf32>
//> + %2 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %3 = stablehlo.compare %0, %2 {comparison_direction = LT} : tensor<64xi1>
//> + %4 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %5 = stablehlo.subtract %4, %0 : tensor<64xf32>
//> + %6 = stablehlo.select %3, %5, %0 : tensor<64xf32>
//> + %7 = stablehlo.constant dense<6.0> : tensor<f32>
//> + %8 = stablehlo.add %6, %7 : tensor<64xf32>
//> + %9 = stablehlo.constant dense<6.0> : tensor<f32>
//> + %10 = stablehlo.add %6, %9 : tensor<64xf32>
//> + %11 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %12 = stablehlo.divide %11, %10 : tensor<64xf32>
//> + %13 = stablehlo.multiply %12, %12 : tensor<64xf32>
//> + %14 = stablehlo.constant dense<0.003968254> : tensor<f32>
//> + %15 = stablehlo.constant dense<-0.008333334> : tensor<f32>
//> + %16 = stablehlo.multiply %14, %13 : tensor<64xf32>
//> and 57 more lines

func.func @bessel_i1e(%x: tensor<64xf32>) -> tensor<64xf32> {
  %c = stablehlo.constant dense<10.0> : tensor<64xf32>
  %a = stablehlo.multiply %x, %c : tensor<64xf32>
  %y = chlo.bessel_i1e %a : tensor<64xf32> -> tensor<64xf32>
  return %y : tensor<64xf32>
}
//> - %3 = chlo.bessel_i1e %2 : tensor<64xf32>
//> + %4 = stablehlo.abs %2 : tensor<64xf32>
//> + %5 = stablehlo.abs %2 : tensor<64xf32>
//> + %6 = stablehlo.constant dense<0.25> : tensor<f32>
//> + %7 = stablehlo.multiply %5, %6 : tensor<64xf32>
//> + %8 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %9 = stablehlo.add %7, %8 : tensor<64xf32>
//> + %10 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %11 = stablehlo.divide %10, %9 : tensor<64xf32>
//> + %12 = stablehlo.multiply %4, %11 : tensor<64xf32>
//> + %13 = stablehlo.multiply %12, %11 : tensor<64xf32>
//> + %14 = stablehlo.constant dense<0.625> : tensor<f32>
//> + %15 = stablehlo.subtract %11, %14 : tensor<64xf32>
//> + %16 = stablehlo.constant dense<2.6666667> : tensor<f32>
//> + %17 = stablehlo.multiply %15, %16 : tensor<64xf32>
//> + %18 = stablehlo.constant dense<-0.0001714543> : tensor<f32>
//> and 62 more lines
