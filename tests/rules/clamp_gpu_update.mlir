// rule: clamp_gpu_update

func.func @computed(%x: tensor<4x3xf32>, %y: tensor<2x3xf32>, %z: tensor<2xi32>) -> tensor<4x3xf32> {
  %0 = tfl.dynamic_update_slice %x, %y, %z : tensor<4x3xf32>
  return %0 : tensor<4x3xf32>
}
//> - %3 = tfl.dynamic_update_slice %0, %1, %2 : tensor<4x3xf32>
//> + %4 = stablehlo.constant dense<0> : tensor<2xi32>
//> + %5 = stablehlo.concatenate %4, %2 {dimension = 0} : tensor<4xi32>
//> + %6 = stablehlo.reshape %0 : tensor<1x1x4x3xf32>
//> + %7 = stablehlo.reshape %1 : tensor<1x1x2x3xf32>
//> + %8 = stablehlo.constant dense<[0, 0, 2, 0]> : tensor<4xi32>
//> + %9 = stablehlo.constant dense<0> : tensor<i32>
//> + %10 = stablehlo.clamp %9, %5, %8 : tensor<4xi32>
//> + %11 = tfl.dynamic_update_slice %6, %7, %10 : tensor<1x1x4x3xf32>
//> + %3 = stablehlo.reshape %11 : tensor<4x3xf32>
