// rule: expand_select_and_scatter

func.func @overlapping_and_padded(%x: tensor<5xf32>, %g: tensor<3xf32>) -> tensor<5xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %y = "stablehlo.select_and_scatter"(%x, %g, %z) <{padding = dense<1> : tensor<1x2xi64>, window_dimensions = array<i64: 3>, window_strides = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %p = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %s = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %s : tensor<f32>
  }) : (tensor<5xf32>, tensor<3xf32>, tensor<f32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}
//> - %2 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %9 = stablehlo.select_and_scatter %0, %1, %2 {window_dimensions = [3], window_strides = [2], padding = [[1, 1]]} ({
//> - ^bb0(%3: tensor<f32>, %4: tensor<f32>):
//> -   %5 = stablehlo.compare %3, %4 {comparison_direction = GE} : tensor<i1>
//> -   return %5 : tensor<i1>
//> - }, {
//> - ^bb0(%6: tensor<f32>, %7: tensor<f32>):
//> -   %8 = stablehlo.add %6, %7 : tensor<f32>
//> -   return %8 : tensor<f32>
//> - }) : tensor<5xf32>
//> + %12 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %13 = stablehlo.pad %0, %12 {edge_padding_low = [1], edge_padding_high = [1], interior_padding = [0]} : tensor<7xf32>
//> + %17 = stablehlo.slice %13 {start_indices = [0], limit_indices = [5], strides = [2]} : tensor<3xf32>
//> + %19 = stablehlo.constant dense<[-1, 1, 3]> : tensor<3xi32>
//> + %20 = stablehlo.slice %13 {start_indices = [1], limit_indices = [6], strides = [2]} : tensor<3xf32>
//> + %22 = stablehlo.constant dense<[0, 2, 4]> : tensor<3xi32>
//> and 18 more lines
