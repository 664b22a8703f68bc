// rule: lower_random_bits

func.func @three_fry(%s: tensor<2xui64>) -> (tensor<2xui64>, tensor<3x5xui32>) {
  %y:2 = stablehlo.rng_bit_generator %s, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x5xui32>)
  return %y#0, %y#1 : tensor<2xui64>, tensor<3x5xui32>
}
//> - %1, %2 = stablehlo.rng_bit_generator %0 {rng_algorithm = THREE_FRY} : tensor<2xui64>, tensor<3x5xui32>
//> + %1, %4 = tfl.stablehlo_rng_bit_generator %0 {algorithm = THREE_FRY} : tensor<2xui64>, tensor<3x3x1x2xui32>
//> + %5 = stablehlo.transpose %4 {permutation = [0, 1, 3, 2]} : tensor<3x3x2x1xui32>
//> + %6 = stablehlo.reshape %5 : tensor<3x6x1xui32>
//> + %7 = stablehlo.slice %6 {start_indices = [0, 0, 0], limit_indices = [3, 5, 1], strides = [1, 1, 1]} : tensor<3x5x1xui32>
//> + %2 = stablehlo.reshape %7 : tensor<3x5xui32>

func.func @philox(%s: tensor<3xui64>) -> (tensor<3xui64>, tensor<7xui64>) {
  %y:2 = stablehlo.rng_bit_generator %s, algorithm = PHILOX : (tensor<3xui64>) -> (tensor<3xui64>, tensor<7xui64>)
  return %y#0, %y#1 : tensor<3xui64>, tensor<7xui64>
}
//> - %1, %2 = stablehlo.rng_bit_generator %0 {rng_algorithm = PHILOX} : tensor<3xui64>, tensor<7xui64>
//> + %1, %2 = tfl.stablehlo_rng_bit_generator %0 {algorithm = PHILOX} : tensor<3xui64>, tensor<7xui64>

func.func @bytes_from_a_narrow_state(%s: tensor<4xui32>) -> (tensor<4xui32>, tensor<4x3xui8>) {
  %y:2 = stablehlo.rng_bit_generator %s, algorithm = THREE_FRY : (tensor<4xui32>) -> (tensor<4xui32>, tensor<4x3xui8>)
  return %y#0, %y#1 : tensor<4xui32>, tensor<4x3xui8>
}
//> - %1, %2 = stablehlo.rng_bit_generator %0 {rng_algorithm = THREE_FRY} : tensor<4xui32>, tensor<4x3xui8>
//> + %3 = stablehlo.reshape %0 : tensor<2x2xui32>
//> + %4 = stablehlo.bitcast_convert %3 : tensor<2xui64>
//> + %5, %6 = tfl.stablehlo_rng_bit_generator %4 {algorithm = THREE_FRY} : tensor<2xui64>, tensor<1x2x3x2xui32>
//> + %7 = stablehlo.transpose %6 {permutation = [0, 1, 3, 2]} : tensor<1x2x2x3xui32>
//> + %8 = stablehlo.reshape %7 : tensor<1x4x3xui32>
//> + %9 = stablehlo.reshape %8 : tensor<4x3xui32>
//> + %2 = stablehlo.convert %9 : tensor<4x3xui8>
//> + %11 = stablehlo.bitcast_convert %5 : tensor<2x2xui32>
//> + %1 = stablehlo.reshape %11 : tensor<4xui32>
