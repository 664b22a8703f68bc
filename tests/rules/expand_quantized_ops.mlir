// rule: expand_quantized_ops

func.func @sum(%x: tensor<4xf32>) -> tensor<4xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>
  %s = stablehlo.add %q, %q : (tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>, tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>) -> tensor<4x!quant.uniform<i8:f32, 1.25e-1:4>>
  %y = stablehlo.uniform_dequantize %s : (tensor<4x!quant.uniform<i8:f32, 1.25e-1:4>>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - func.func @sum(%0: tensor<4xf32>) -> tensor<4xf32> {
//> -   %1 = stablehlo.uniform_quantize %0 : tensor<4x!quant.uniform<i8:f32, 5.0e-2:-3>>
//> -   %2 = stablehlo.add %1, %1 : tensor<4x!quant.uniform<i8:f32, 1.25e-1:4>>
//> -   %3 = stablehlo.uniform_dequantize %2 : tensor<4xf32>
//> -   return %3 : tensor<4xf32>
//> - }
//> + func.func @sum(%4: tensor<4xf32>) -> tensor<4xf32> {
//> +   %5 = layer.fake_quantize %4 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<4xf32>
//> +   %6 = stablehlo.add %5, %5 : tensor<4xf32>
//> +   %7 = layer.fake_quantize %6 {grid = tensor<!quant.uniform<i8:f32, 1.25e-1:4>>} : tensor<4xf32>
//> +   return %7 : tensor<4xf32>
//> + }

func.func @dense_with_bias(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<2x3xf32>) -> tensor<2x3x!quant.uniform<i8:f32, 5.0e-2:-3>>
  %w = "stablehlo.constant"() {value = dense<[[1, -20], [127, 5], [-7, 90]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32:1, {1.0e-2, 2.0e-2}>>
  %b = "stablehlo.constant"() {value = dense<[[100, -900]]> : tensor<1x2xi32>} : () -> tensor<1x2x!quant.uniform<i32:f32:1, {5.0e-4, 1.0e-3}>>
  %bb = stablehlo.broadcast_in_dim %b, dims = [0, 1] : (tensor<1x2x!quant.uniform<i32:f32:1, {5.0e-4, 1.0e-3}>>) -> tensor<2x2x!quant.uniform<i32:f32:1, {5.0e-4, 1.0e-3}>>
  %d = stablehlo.dot_general %q, %w, contracting_dims = [1] x [0] : (tensor<2x3x!quant.uniform<i8:f32, 5.0e-2:-3>>, tensor<3x2x!quant.uniform<i8:f32:1, {1.0e-2, 2.0e-2}>>) -> tensor<2x2x!quant.uniform<i32:f32:1, {5.0e-4, 1.0e-3}>>
  %s = stablehlo.add %d, %bb : tensor<2x2x!quant.uniform<i32:f32:1, {5.0e-4, 1.0e-3}>>
  %r = stablehlo.uniform_quantize %s : (tensor<2x2x!quant.uniform<i32:f32:1, {5.0e-4, 1.0e-3}>>) -> tensor<2x2x!quant.uniform<i8:f32, 1.25e-1:4>>
  %y = stablehlo.uniform_dequantize %r : (tensor<2x2x!quant.uniform<i8:f32, 1.25e-1:4>>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
//> - func.func @dense_with_bias(%0: tensor<2x3xf32>) -> tensor<2x2xf32> {
//> -   %1 = stablehlo.uniform_quantize %0 : tensor<2x3x!quant.uniform<i8:f32, 5.0e-2:-3>>
//> -   %2 = stablehlo.constant dense<[[1, -20], [127, 5], [-7, 90]]> : tensor<3x2x!quant.uniform<i8:f32:1, {1.0e-2,2.0e-2}>>
//> -   %3 = stablehlo.constant dense<[[100, -900]]> : tensor<1x2x!quant.uniform<i32:f32:1, {5.0e-4,1.0e-3}>>
//> -   %4 = stablehlo.broadcast_in_dim %3 {broadcast_dimensions = [0, 1]} : tensor<2x2x!quant.uniform<i32:f32:1, {5.0e-4,1.0e-3}>>
//> -   %5 = stablehlo.dot_general %1, %2 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x2x!quant.uniform<i32:f32:1, {5.0e-4,1.0e-3}>>
//> -   %6 = stablehlo.add %5, %4 : tensor<2x2x!quant.uniform<i32:f32:1, {5.0e-4,1.0e-3}>>
//> -   %7 = stablehlo.uniform_quantize %6 : tensor<2x2x!quant.uniform<i8:f32, 1.25e-1:4>>
//> -   %8 = stablehlo.uniform_dequantize %7 : tensor<2x2xf32>
//> -   return %8 : tensor<2x2xf32>
//> - }
//> + func.func @dense_with_bias(%9: tensor<2x3xf32>) -> tensor<2x2xf32> {
//> +   %10 = layer.fake_quantize %9 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<2x3xf32>
//> +   %11 = stablehlo.constant dense<[[0.01, -0.39999998], [1.27, 0.099999994], [-0.07, 1.8]]> : tensor<3x2xf32>
//> +   %12 = stablehlo.constant dense<[[0.05, -0.90000004]]> : tensor<1x2xf32>
//> +   %13 = stablehlo.broadcast_in_dim %12 {broadcast_dimensions = [0, 1]} : tensor<2x2xf32>
//> and 5 more lines

func.func @max_pool(%x: tensor<1x4x4x2xf32>) -> tensor<1x2x2x2xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<1x4x4x2xf32>) -> tensor<1x4x4x2x!quant.uniform<i8:f32, 5.0e-2:-3>>
  %inf = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %least = stablehlo.uniform_quantize %inf : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>
  %p = "stablehlo.reduce_window"(%q, %least) <{window_dimensions = array<i64: 1, 2, 2, 1>, window_strides = array<i64: 1, 2, 2, 1>}> ({
  ^bb0(%a: tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>, %b: tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>):
    %m = stablehlo.maximum %a, %b : tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>
    stablehlo.return %m : tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>
  }) : (tensor<1x4x4x2x!quant.uniform<i8:f32, 5.0e-2:-3>>, tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>) -> tensor<1x2x2x2x!quant.uniform<i8:f32, 5.0e-2:-3>>
  %y = stablehlo.uniform_dequantize %p : (tensor<1x2x2x2x!quant.uniform<i8:f32, 5.0e-2:-3>>) -> tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}
//> - func.func @max_pool(%0: tensor<1x4x4x2xf32>) -> tensor<1x2x2x2xf32> {
//> -   %1 = stablehlo.uniform_quantize %0 : tensor<1x4x4x2x!quant.uniform<i8:f32, 5.0e-2:-3>>
//> -   %2 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> -   %3 = stablehlo.uniform_quantize %2 : tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>
//> -   %7 = stablehlo.reduce_window %1, %3 applies stablehlo.maximum {window_dimensions = [1, 2, 2, 1], window_strides = [1, 2, 2, 1]} : tensor<1x2x2x2x!quant.uniform<i8:f32, 5.0e-2:-3>>
//> -   %8 = stablehlo.uniform_dequantize %7 : tensor<1x2x2x2xf32>
//> -   return %8 : tensor<1x2x2x2xf32>
//> - }
//> + func.func @max_pool(%9: tensor<1x4x4x2xf32>) -> tensor<1x2x2x2xf32> {
//> +   %10 = layer.fake_quantize %9 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-3>>} : tensor<1x4x4x2xf32>
//> +   %12 = stablehlo.constant dense<-6.25> : tensor<f32>
//> +   %16 = stablehlo.reduce_window %10, %12 applies stablehlo.maximum {window_dimensions = [1, 2, 2, 1], window_strides = [1, 2, 2, 1]} : tensor<1x2x2x2xf32>
//> +   return %16 : tensor<1x2x2x2xf32>
//> + }

func.func @hybrid(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %w = "stablehlo.constant"() {value = dense<[[1, -20], [127, 5], [-7, 90]]> : tensor<3x2xi8>} : () -> tensor<3x2x!quant.uniform<i8:f32, 1.0e-2>>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2x!quant.uniform<i8:f32, 1.0e-2>>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
//> - func.func @hybrid(%0: tensor<2x3xf32>) -> tensor<2x2xf32> {
//> -   %1 = stablehlo.constant dense<[[1, -20], [127, 5], [-7, 90]]> : tensor<3x2x!quant.uniform<i8:f32, 1.0e-2>>
//> -   %2 = stablehlo.dot_general %0, %1 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x2xf32>
//> -   return %2 : tensor<2x2xf32>
//> - }
//> + func.func @hybrid(%3: tensor<2x3xf32>) -> tensor<2x2xf32> {
//> +   %4 = stablehlo.constant dense<[[0.01, -0.19999999], [1.27, 0.049999997], [-0.07, 0.9]]> : tensor<3x2xf32>
//> +   %5 = stablehlo.dot_general %3, %4 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x2xf32>
//> +   return %5 : tensor<2x2xf32>
//> + }
