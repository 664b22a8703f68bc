// rule: legalize_sizes

func.func @half_a_multiple(%x: tensor<{2*b}x3xf32>) -> tensor<3xi32> {
  %y = layer.sizes {sizes = [#dim<b+1>, 3, #dim<floordiv(b,2)>]} : tensor<3xi32>
  return %y : tensor<3xi32>
}
//> - %1 = layer.sizes {sizes = [#dim<b+1>, 3, #dim<floordiv(b,2)>]} : tensor<3xi32>
//> + %2 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %3 = tfl.shape %0 {out_type = "i32"} : tensor<2xi32>
//> + %4 = stablehlo.slice %3 {start_indices = [0], limit_indices = [1], strides = [1]} : tensor<1xi32>
//> + %5 = stablehlo.constant dense<0> : tensor<i32>
//> + %6 = stablehlo.subtract %4, %5 : tensor<1xi32>
//> + %7 = stablehlo.constant dense<2> : tensor<i32>
//> + %8 = tfl.floor_div %6, %7 : tensor<1xi32>
//> + %9 = stablehlo.add %2, %8 : tensor<1xi32>
//> + %11 = stablehlo.constant dense<3> : tensor<1xi32>
//> + %12 = tfl.shape %0 {out_type = "i32"} : tensor<2xi32>
//> + %13 = stablehlo.slice %12 {start_indices = [0], limit_indices = [1], strides = [1]} : tensor<1xi32>
//> + %14 = stablehlo.constant dense<0> : tensor<i32>
//> + %15 = stablehlo.subtract %13, %14 : tensor<1xi32>
//> + %16 = stablehlo.constant dense<2> : tensor<i32>
//> + %17 = tfl.floor_div %15, %16 : tensor<1xi32>
//> and 3 more lines
