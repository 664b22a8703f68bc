// rule: lower_dynamic_update_slice

func.func @unsigned_starts(%x: tensor<5x3xf32>, %u: tensor<2x2xf32>, %i: tensor<ui32>, %j: tensor<ui32>) -> tensor<5x3xf32> {
  %y = stablehlo.dynamic_update_slice %x, %u, %i, %j : (tensor<5x3xf32>, tensor<2x2xf32>, tensor<ui32>, tensor<ui32>) -> tensor<5x3xf32>
  return %y : tensor<5x3xf32>
}
//> - %4 = stablehlo.dynamic_update_slice %0, %1, %2, %3 : tensor<5x3xf32>
//> + %5 = stablehlo.constant dense<2147483647> : tensor<ui32>
//> + %6 = stablehlo.minimum %2, %5 : tensor<ui32>
//> + %7 = stablehlo.convert %6 : tensor<i32>
//> + %8 = stablehlo.constant dense<3> : tensor<i32>
//> + %9 = stablehlo.minimum %7, %8 : tensor<i32>
//> + %10 = stablehlo.constant dense<2147483647> : tensor<ui32>
//> + %11 = stablehlo.minimum %3, %10 : tensor<ui32>
//> + %12 = stablehlo.convert %11 : tensor<i32>
//> + %13 = stablehlo.constant dense<1> : tensor<i32>
//> + %14 = stablehlo.minimum %12, %13 : tensor<i32>
//> + %15 = stablehlo.reshape %9 : tensor<1xi32>
//> + %16 = stablehlo.reshape %14 : tensor<1xi32>
//> + %17 = stablehlo.concatenate %15, %16 {dimension = 0} : tensor<2xi32>
//> + %4 = tfl.dynamic_update_slice %0, %1, %17 : tensor<5x3xf32>
