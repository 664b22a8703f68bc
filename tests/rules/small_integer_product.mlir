// rule: small_integer_product

func.func @bytes(%a: tensor<2x1500xi8>, %b: tensor<1500x3xi8>) -> tensor<2x3xi32> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x1500xi8>, tensor<1500x3xi8>) -> tensor<2x3xi32>
  return %y : tensor<2x3xi32>
}
//> - %2 = stablehlo.dot_general %0, %1 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x3xi32>
//> + %3 = stablehlo.slice %0 {start_indices = [0, 0], limit_indices = [2, 1024], strides = [1, 1]} : tensor<2x1024xi8>
//> + %4 = stablehlo.convert %3 : tensor<2x1024xf32>
//> + %5 = stablehlo.slice %1 {start_indices = [0, 0], limit_indices = [1024, 3], strides = [1, 1]} : tensor<1024x3xi8>
//> + %6 = stablehlo.convert %5 : tensor<1024x3xf32>
//> + %7 = stablehlo.dot_general %4, %6 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x3xf32>
//> + %8 = stablehlo.convert %7 : tensor<2x3xi32>
//> + %9 = stablehlo.slice %0 {start_indices = [0, 1024], limit_indices = [2, 1500], strides = [1, 1]} : tensor<2x476xi8>
//> + %10 = stablehlo.convert %9 : tensor<2x476xf32>
//> + %11 = stablehlo.slice %1 {start_indices = [1024, 0], limit_indices = [1500, 3], strides = [1, 1]} : tensor<476x3xi8>
//> + %12 = stablehlo.convert %11 : tensor<476x3xf32>
//> + %13 = stablehlo.dot_general %10, %12 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x3xf32>
//> + %14 = stablehlo.convert %13 : tensor<2x3xi32>
//> + %2 = stablehlo.add %8, %14 : tensor<2x3xi32>

func.func @words(%a: tensor<2x3xi32>, %b: tensor<3x4xi32>) -> tensor<2x4xi32> {
  %y = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x3xi32>, tensor<3x4xi32>) -> tensor<2x4xi32>
  return %y : tensor<2x4xi32>
}
//> refused: its operands may be too large for f32 to hold their products
