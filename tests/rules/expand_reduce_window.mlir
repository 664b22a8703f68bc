// rule: expand_reduce_window

func.func @long_and_dilated(%x: tensor<16xi32>, %s: tensor<i32>) -> tensor<3xi32> {
  %y = "stablehlo.reduce_window"(%x, %s) <{window_dimensions = array<i64: 6>, window_dilations = array<i64: 2>, window_strides = array<i64: 2>}> ({
  ^bb0(%l: tensor<i32>, %r: tensor<i32>):
    %z = stablehlo.add %l, %r : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<16xi32>, tensor<i32>) -> tensor<3xi32>
  return %y : tensor<3xi32>
}
//> - %5 = stablehlo.reduce_window %0, %1 applies stablehlo.add {window_dimensions = [6], window_strides = [2], window_dilations = [2]} : tensor<3xi32>
//> + %6 = stablehlo.slice %0 {start_indices = [0], limit_indices = [14], strides = [1]} : tensor<14xi32>
//> + %7 = stablehlo.slice %0 {start_indices = [2], limit_indices = [16], strides = [1]} : tensor<14xi32>
//> + %8 = stablehlo.add %6, %7 : tensor<14xi32>
//> + %9 = stablehlo.slice %8 {start_indices = [0], limit_indices = [5], strides = [2]} : tensor<3xi32>
//> + %10 = stablehlo.slice %8 {start_indices = [0], limit_indices = [10], strides = [1]} : tensor<10xi32>
//> + %11 = stablehlo.slice %8 {start_indices = [4], limit_indices = [14], strides = [1]} : tensor<10xi32>
//> + %12 = stablehlo.add %10, %11 : tensor<10xi32>
//> + %13 = stablehlo.slice %12 {start_indices = [4], limit_indices = [9], strides = [2]} : tensor<3xi32>
//> + %14 = stablehlo.add %9, %13 : tensor<3xi32>
//> + %5 = stablehlo.add %1, %14 : tensor<3xi32>
