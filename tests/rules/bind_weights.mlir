// rule: bind_weights
// weight: input_1 = 2.5

func.func @scale(%x: tensor<3xf32>, %w: tensor<f32>, %z: tensor<3xf32>) -> tensor<3xf32> {
  %b = stablehlo.broadcast_in_dim %w, dims = [] : (tensor<f32>) -> tensor<3xf32>
  %m = stablehlo.multiply %x, %b : tensor<3xf32>
  %y = stablehlo.add %m, %z : tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - func.func @scale(%0: tensor<3xf32>, %1: tensor<f32>, %2: tensor<3xf32>) -> tensor<3xf32> {
//> -   %3 = stablehlo.broadcast_in_dim %1 : tensor<3xf32>
//> -   %4 = stablehlo.multiply %0, %3 : tensor<3xf32>
//> -   %5 = stablehlo.add %4, %2 : tensor<3xf32>
//> -   return %5 : tensor<3xf32>
//> - }
//> + func.func @scale(%6: tensor<3xf32> {stepdown.name = "input_0"}, %7: tensor<3xf32> {stepdown.name = "input_2"}) -> tensor<3xf32> {
//> +   %8 = stablehlo.constant dense<2.5> : tensor<f32>
//> +   %9 = stablehlo.broadcast_in_dim %8 : tensor<3xf32>
//> +   %10 = stablehlo.multiply %6, %9 : tensor<3xf32>
//> +   %11 = stablehlo.add %10, %7 : tensor<3xf32>
//> +   return %11 : tensor<3xf32>
//> + }
