// rule: split_complex_arithmetic

func.func @quotient(%a: tensor<3xcomplex<f32>>, %b: tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>> {
  %y = stablehlo.divide %a, %b : tensor<3xcomplex<f32>>
  return %y : tensor<3xcomplex<f32>>
}
//> - %2 = stablehlo.divide %0, %1 : tensor<3xcomplex<f32>>
//> + %3 = stablehlo.real %0 : tensor<3xf32>
//> + %4 = stablehlo.imag %0 : tensor<3xf32>
//> + %5 = stablehlo.real %1 : tensor<3xf32>
//> + %6 = stablehlo.imag %1 : tensor<3xf32>
//> + %7 = stablehlo.abs %5 : tensor<3xf32>
//> + %8 = stablehlo.abs %6 : tensor<3xf32>
//> + %9 = stablehlo.maximum %7, %8 : tensor<3xf32>
//> + %10 = stablehlo.abs %5 : tensor<3xf32>
//> + %11 = stablehlo.abs %6 : tensor<3xf32>
//> + %12 = stablehlo.minimum %10, %11 : tensor<3xf32>
//> + %13 = stablehlo.divide %12, %9 : tensor<3xf32>
//> + %14 = stablehlo.compare %9, %12 {comparison_direction = EQ} : tensor<3xi1>
//> + %15 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %16 = stablehlo.select %14, %15, %13 : tensor<3xf32>
//> + %17 = stablehlo.multiply %16, %16 : tensor<3xf32>
//> and 16 more lines

func.func @root(%a: tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>> {
  %y = stablehlo.sqrt %a : tensor<3xcomplex<f32>>
  return %y : tensor<3xcomplex<f32>>
}
//> - %1 = stablehlo.sqrt %0 : tensor<3xcomplex<f32>>
//> + %2 = stablehlo.real %0 : tensor<3xf32>
//> + %3 = stablehlo.imag %0 : tensor<3xf32>
//> + %4 = stablehlo.abs %2 : tensor<3xf32>
//> + %5 = stablehlo.abs %3 : tensor<3xf32>
//> + %6 = stablehlo.maximum %4, %5 : tensor<3xf32>
//> + %7 = stablehlo.abs %2 : tensor<3xf32>
//> + %8 = stablehlo.abs %3 : tensor<3xf32>
//> + %9 = stablehlo.minimum %7, %8 : tensor<3xf32>
//> + %10 = stablehlo.divide %9, %6 : tensor<3xf32>
//> + %11 = stablehlo.compare %6, %9 {comparison_direction = EQ} : tensor<3xi1>
//> + %12 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %13 = stablehlo.select %11, %12, %10 : tensor<3xf32>
//> + %14 = stablehlo.multiply %13, %13 : tensor<3xf32>
//> + %15 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %16 = stablehlo.add %14, %15 : tensor<3xf32>
//> and 15 more lines
