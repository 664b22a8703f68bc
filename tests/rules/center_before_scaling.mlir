// rule: center_before_scaling

func.func @subtracted(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = tfl.mean %x, %0 {keep_dims = true} : tensor<3x1xf32>
  %2 = stablehlo.subtract %x, %1 : (tensor<3x2xf32>, tensor<3x1xf32>) -> tensor<3x2xf32>
  %3 = stablehlo.multiply %2, %2 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %4 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %5 = tfl.mean %3, %4 {keep_dims = true} : tensor<3x1xf32>
  %6 = stablehlo.constant dense<0.01> : tensor<f32>
  %7 = stablehlo.add %5, %6 : (tensor<3x1xf32>, tensor<f32>) -> tensor<3x1xf32>
  %8 = tfl.rsqrt %7 : tensor<3x1xf32>
  %9 = stablehlo.constant dense<[0.5, -1.0]> : tensor<2xf32>
  %10 = stablehlo.multiply %8, %9 : (tensor<3x1xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  %11 = stablehlo.multiply %x, %10 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %12 = stablehlo.constant dense<[-0.2, -1.8]> : tensor<2xf32>
  %13 = stablehlo.multiply %1, %10 : (tensor<3x1xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %14 = stablehlo.subtract %12, %13 : (tensor<2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %15 = stablehlo.add %11, %14 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %15 : tensor<3x2xf32>
}
//> - %12 = stablehlo.multiply %0, %11 : tensor<3x2xf32>
//> - %14 = stablehlo.multiply %2, %11 : tensor<3x2xf32>
//> - %15 = stablehlo.subtract %13, %14 : tensor<3x2xf32>
//> - %16 = stablehlo.add %12, %15 : tensor<3x2xf32>
//> + %17 = stablehlo.subtract %0, %2 : tensor<3x2xf32>
//> + %18 = stablehlo.multiply %17, %11 : tensor<3x2xf32>
//> + %16 = stablehlo.add %18, %13 : tensor<3x2xf32>

func.func @negated(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = tfl.mean %x, %0 {keep_dims = true} : tensor<3x1xf32>
  %2 = stablehlo.subtract %x, %1 : (tensor<3x2xf32>, tensor<3x1xf32>) -> tensor<3x2xf32>
  %3 = stablehlo.multiply %2, %2 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %4 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %5 = tfl.mean %3, %4 {keep_dims = true} : tensor<3x1xf32>
  %6 = stablehlo.constant dense<0.01> : tensor<f32>
  %7 = stablehlo.add %5, %6 : (tensor<3x1xf32>, tensor<f32>) -> tensor<3x1xf32>
  %8 = tfl.rsqrt %7 : tensor<3x1xf32>
  %9 = stablehlo.constant dense<[0.5, -1.0]> : tensor<2xf32>
  %10 = stablehlo.multiply %8, %9 : (tensor<3x1xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  %11 = stablehlo.multiply %x, %10 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %12 = stablehlo.negate %1 : (tensor<3x1xf32>) -> tensor<3x1xf32>
  %13 = stablehlo.multiply %12, %10 : (tensor<3x1xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %14 = stablehlo.constant dense<[0.7, -0.4]> : tensor<2xf32>
  %15 = stablehlo.add %13, %14 : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  %16 = stablehlo.add %11, %15 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %16 : tensor<3x2xf32>
}
//> - %12 = stablehlo.multiply %0, %11 : tensor<3x2xf32>
//> - %13 = stablehlo.negate %2 : tensor<3x1xf32>
//> - %14 = stablehlo.multiply %13, %11 : tensor<3x2xf32>
//> - %16 = stablehlo.add %14, %15 : tensor<3x2xf32>
//> - %17 = stablehlo.add %12, %16 : tensor<3x2xf32>
//> + %18 = stablehlo.subtract %0, %2 : tensor<3x2xf32>
//> + %19 = stablehlo.multiply %18, %11 : tensor<3x2xf32>
//> + %17 = stablehlo.add %19, %15 : tensor<3x2xf32>
