// rule: legalize_random_bits

func.func @three_fry(%s: tensor<2xui64>) -> (tensor<2xui64>, tensor<3x5xui32>) {
  %y:2 = stablehlo.rng_bit_generator %s, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x5xui32>)
  return %y#0, %y#1 : tensor<2xui64>, tensor<3x5xui32>
}

func.func @philox(%s: tensor<3xui64>) -> (tensor<3xui64>, tensor<7xui64>) {
  %y:2 = stablehlo.rng_bit_generator %s, algorithm = PHILOX : (tensor<3xui64>) -> (tensor<3xui64>, tensor<7xui64>)
  return %y#0, %y#1 : tensor<3xui64>, tensor<7xui64>
}
