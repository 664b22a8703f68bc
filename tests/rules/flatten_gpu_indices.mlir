// rule: flatten_gpu_indices

func.func @embedding(%x: tensor<2x3xi32>) -> tensor<2x3x2xf32> {
  %0 = stablehlo.constant dense<[[1.7, -1.4], [1.6, -0.2], [0.3, -1.7]]> : tensor<3x2xf32>
  %1 = stablehlo.constant dense<0> : tensor<i32>
  %2 = stablehlo.maximum %x, %1 : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  %3 = stablehlo.constant dense<2> : tensor<i32>
  %4 = stablehlo.minimum %2, %3 : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  %5 = tfl.gather %0, %4 {axis = 0, batch_dims = 0} : tensor<2x3x2xf32>
  return %5 : tensor<2x3x2xf32>
}
//> - %6 = tfl.gather %1, %5 {axis = 0, batch_dims = 0} : tensor<2x3x2xf32>
//> + %7 = stablehlo.reshape %5 : tensor<6xi32>
//> + %8 = tfl.gather %1, %7 {axis = 0, batch_dims = 0} : tensor<6x2xf32>
//> + %6 = stablehlo.reshape %8 : tensor<2x3x2xf32>

func.func @batched(%x: tensor<2x4xf32>, %y: tensor<2x3xi32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<0> : tensor<i32>
  %1 = stablehlo.maximum %y, %0 : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  %2 = stablehlo.constant dense<3> : tensor<i32>
  %3 = stablehlo.minimum %1, %2 : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  %4 = tfl.gather %x, %3 {axis = 1, batch_dims = 1} : tensor<2x3xf32>
  return %4 : tensor<2x3xf32>
}
//> - %6 = tfl.gather %0, %5 {axis = 1, batch_dims = 1} : tensor<2x3xf32>
//> + %13 = stablehlo.constant dense<[[0], [4]]> : tensor<2x1xi32>
//> + %14 = stablehlo.add %5, %13 : tensor<2x3xi32>
//> + %15 = stablehlo.reshape %0 : tensor<8xf32>
//> + %16 = stablehlo.reshape %14 : tensor<6xi32>
//> + %17 = tfl.gather %15, %16 {axis = 0, batch_dims = 0} : tensor<6xf32>
//> + %6 = stablehlo.reshape %17 : tensor<2x3xf32>
