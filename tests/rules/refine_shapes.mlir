// rule: refine_shapes

func.func @flatten(%x: tensor<?x2x3xf32>) -> tensor<?x6xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x2x3xf32>) -> tensor<i32>
  %m = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %c = stablehlo.constant dense<6> : tensor<1xi32>
  %s = stablehlo.concatenate %m, %c, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %y = stablehlo.dynamic_reshape %x, %s : (tensor<?x2x3xf32>, tensor<2xi32>) -> tensor<?x6xf32>
  return %y : tensor<?x6xf32>
}
//> - func.func @flatten(%0: tensor<?x2x3xf32>) -> tensor<?x6xf32> {
//> -   %1 = stablehlo.get_dimension_size %0 {dimension = 0} : tensor<i32>
//> -   %2 = stablehlo.reshape %1 : tensor<1xi32>
//> -   %3 = stablehlo.constant dense<6> : tensor<1xi32>
//> -   %4 = stablehlo.concatenate %2, %3 {dimension = 0} : tensor<2xi32>
//> -   %5 = stablehlo.dynamic_reshape %0, %4 : tensor<?x6xf32>
//> -   return %5 : tensor<?x6xf32>
//> - }
//> + func.func @flatten(%6: tensor<{input_0_dim0}x2x3xf32>) -> tensor<{input_0_dim0}x6xf32> {
//> +   %11 = stablehlo.reshape %6 : tensor<{input_0_dim0}x6xf32>
//> +   return %11 : tensor<{input_0_dim0}x6xf32>
//> + }

func.func @sizes_that_must_agree(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %y = stablehlo.multiply %a, %b : tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}
//> - func.func @sizes_that_must_agree(%0: tensor<?x3xf32>, %1: tensor<?x3xf32>) -> tensor<?x3xf32> {
//> -   %2 = stablehlo.multiply %0, %1 : tensor<?x3xf32>
//> -   return %2 : tensor<?x3xf32>
//> - }
//> + func.func @sizes_that_must_agree(%3: tensor<{input_0_dim0}x3xf32>, %4: tensor<{input_0_dim0}x3xf32>) -> tensor<{input_0_dim0}x3xf32> {
//> +   %5 = stablehlo.multiply %3, %4 : tensor<{input_0_dim0}x3xf32>
//> +   return %5 : tensor<{input_0_dim0}x3xf32>
//> + }
