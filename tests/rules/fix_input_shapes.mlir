// rule: fix_input_shapes
// shape: input_0 = 2x3

func.func @shared_batch(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %y = stablehlo.add %a, %b : tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}
//> - func.func @shared_batch(%0: tensor<?x3xf32>, %1: tensor<?x3xf32>) -> tensor<?x3xf32> {
//> -   %2 = stablehlo.add %0, %1 : tensor<?x3xf32>
//> -   return %2 : tensor<?x3xf32>
//> - }
//> + func.func @shared_batch(%3: tensor<2x3xf32>, %4: tensor<2x3xf32>) -> tensor<2x3xf32> {
//> +   %5 = stablehlo.add %3, %4 : tensor<2x3xf32>
//> +   return %5 : tensor<2x3xf32>
//> + }
