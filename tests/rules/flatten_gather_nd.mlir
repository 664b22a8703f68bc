// rule: flatten_gather_nd

func.func @pairs(%x: tensor<3x4x2xf32>, %y: tensor<5x2xi32>) -> tensor<5x2xf32> {
  %0 = stablehlo.constant dense<0> : tensor<i32>
  %1 = stablehlo.maximum %y, %0 : (tensor<5x2xi32>, tensor<i32>) -> tensor<5x2xi32>
  %2 = stablehlo.constant dense<2> : tensor<i32>
  %3 = stablehlo.minimum %1, %2 : (tensor<5x2xi32>, tensor<i32>) -> tensor<5x2xi32>
  %4 = tfl.gather_nd %x, %3 : tensor<5x2xf32>
  return %4 : tensor<5x2xf32>
}
//> - %6 = tfl.gather_nd %0, %5 : tensor<5x2xf32>
//> + %7 = stablehlo.slice %5 {start_indices = [0, 0], limit_indices = [5, 1], strides = [1, 1]} : tensor<5x1xi32>
//> + %8 = stablehlo.reshape %7 : tensor<5xi32>
//> + %9 = stablehlo.constant dense<4> : tensor<i32>
//> + %10 = stablehlo.multiply %8, %9 : tensor<5xi32>
//> + %11 = stablehlo.slice %5 {start_indices = [0, 1], limit_indices = [5, 2], strides = [1, 1]} : tensor<5x1xi32>
//> + %12 = stablehlo.reshape %11 : tensor<5xi32>
//> + %13 = stablehlo.add %10, %12 : tensor<5xi32>
//> + %14 = stablehlo.reshape %0 : tensor<12x2xf32>
//> + %6 = tfl.gather %14, %13 {axis = 0, batch_dims = 0} : tensor<5x2xf32>
