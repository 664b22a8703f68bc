// rule: dot_to_multiply

func.func @wider_result(%a: tensor<2x3xi8>, %b: tensor<3x4xi8>) -> tensor<2x4xi32> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x3xi8>, tensor<3x4xi8>) -> tensor<2x4xi32>
  return %y : tensor<2x4xi32>
}
//> - %2 = stablehlo.dot_general %0, %1 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x4xi32>
//> + %3 = stablehlo.convert %0 : tensor<2x3xi32>
//> + %4 = stablehlo.convert %1 : tensor<3x4xi32>
//> + %5 = stablehlo.reshape %3 : tensor<1x2x1x3xi32>
//> + %6 = stablehlo.transpose %4 {permutation = [1, 0]} : tensor<4x3xi32>
//> + %7 = stablehlo.reshape %6 : tensor<1x1x4x3xi32>
//> + %8 = stablehlo.multiply %5, %7 : tensor<1x2x4x3xi32>
//> + %12 = stablehlo.constant dense<0> : tensor<i32>
//> + %13 = stablehlo.reduce %8, %12 applies stablehlo.add {dimensions = [3]} : tensor<1x2x4xi32>
//> + %2 = stablehlo.reshape %13 : tensor<2x4xi32>

func.func @outer(%a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<2x3xf32> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [] x [] : (tensor<2xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
//> - %2 = stablehlo.dot_general %0, %1 : tensor<2x3xf32>
//> + %3 = stablehlo.reshape %0 : tensor<1x2x1x1xf32>
//> + %4 = stablehlo.reshape %1 : tensor<1x1x3x1xf32>
//> + %5 = stablehlo.multiply %3, %4 : tensor<1x2x3x1xf32>
//> + %2 = stablehlo.reshape %5 : tensor<2x3xf32>
