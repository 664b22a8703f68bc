// rule: legalize_concatenate

func.func @no_kernel_for_the_type(%a: tensor<2xui16>, %b: tensor<3xui16>) -> tensor<5xui16> {
  %y = stablehlo.concatenate %a, %b, dim = 0 : (tensor<2xui16>, tensor<3xui16>) -> tensor<5xui16>
  return %y : tensor<5xui16>
}
//> - %2 = stablehlo.concatenate %0, %1 {dimension = 0} : tensor<5xui16>
//> + %3 = stablehlo.convert %0 : tensor<2xi16>
//> + %4 = stablehlo.convert %1 : tensor<3xi16>
//> + %5 = tfl.concatenation %3, %4 {axis = 0} : tensor<5xi16>
//> + %2 = stablehlo.convert %5 : tensor<5xui16>
