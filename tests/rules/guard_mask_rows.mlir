// rule: guard_mask_rows

func.func @no_mask(%x: tensor<2x3x4xf32>, %y: tensor<2x5x4xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (tensor<2x3x4xf32>, tensor<2x5x4xf32>) -> tensor<2x3x5xf32>
  %1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %2 = stablehlo.compare NE, %0, %1 : (tensor<2x3x5xf32>, tensor<f32>) -> tensor<2x3x5xi1>
  %3 = stablehlo.constant dense<false> : tensor<i1>
  %4 = stablehlo.reduce(%2 init: %3) applies stablehlo.or across dimensions = [2] : (tensor<2x3x5xi1>, tensor<i1>) -> tensor<2x3xi1>
  %5 = stablehlo.reshape %4 : (tensor<2x3xi1>) -> tensor<2x3x1xi1>
  %6 = stablehlo.not %5 : (tensor<2x3x1xi1>) -> tensor<2x3x1xi1>
  %7 = layer.softmax %0 {axis = 2} : tensor<2x3x5xf32>
  %8 = stablehlo.constant dense<0.0> : tensor<f32>
  %9 = stablehlo.select %6, %8, %7 : (tensor<2x3x1xi1>, tensor<f32>, tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  return %9 : tensor<2x3x5xf32>
}
//> - %3 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %4 = stablehlo.compare %2, %3 {comparison_direction = NE} : tensor<2x3x5xi1>
//> - %5 = stablehlo.constant dense<false> : tensor<i1>
//> - %9 = stablehlo.reduce %4, %5 applies stablehlo.or {dimensions = [2]} : tensor<2x3xi1>
//> - %10 = stablehlo.reshape %9 : tensor<2x3x1xi1>
//> - %11 = stablehlo.not %10 : tensor<2x3x1xi1>
//> - %13 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %14 = stablehlo.select %11, %13, %12 : tensor<2x3x5xf32>
//>   %14 becomes %12

func.func @dead_row(%x: tensor<2x3x4xf32>, %y: tensor<2x5x4xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (tensor<2x3x4xf32>, tensor<2x5x4xf32>) -> tensor<2x3x5xf32>
  %1 = stablehlo.constant dense<[[0.0, 0.0, 0xFF800000, 0.0, 0.0], [0xFF800000, 0xFF800000, 0xFF800000, 0xFF800000, 0xFF800000], [0xFF800000, 1.0, 0.0, 0.0, 0.0]]> : tensor<3x5xf32>
  %2 = stablehlo.add %0, %1 : (tensor<2x3x5xf32>, tensor<3x5xf32>) -> tensor<2x3x5xf32>
  %3 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %4 = stablehlo.compare NE, %2, %3 : (tensor<2x3x5xf32>, tensor<f32>) -> tensor<2x3x5xi1>
  %5 = stablehlo.constant dense<false> : tensor<i1>
  %6 = stablehlo.reduce(%4 init: %5) applies stablehlo.or across dimensions = [2] : (tensor<2x3x5xi1>, tensor<i1>) -> tensor<2x3xi1>
  %7 = stablehlo.reshape %6 : (tensor<2x3xi1>) -> tensor<2x3x1xi1>
  %8 = stablehlo.not %7 : (tensor<2x3x1xi1>) -> tensor<2x3x1xi1>
  %9 = layer.softmax %2 {axis = 2} : tensor<2x3x5xf32>
  %10 = stablehlo.constant dense<0.0> : tensor<f32>
  %11 = stablehlo.select %8, %10, %9 : (tensor<2x3x1xi1>, tensor<f32>, tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  return %11 : tensor<2x3x5xf32>
}
//> - %3 = stablehlo.constant dense_resource<__elided__> : tensor<3x5xf32>
//> - %4 = stablehlo.add %2, %3 : tensor<2x3x5xf32>
//> - %5 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %6 = stablehlo.compare %4, %5 {comparison_direction = NE} : tensor<2x3x5xi1>
//> - %7 = stablehlo.constant dense<false> : tensor<i1>
//> - %11 = stablehlo.reduce %6, %7 applies stablehlo.or {dimensions = [2]} : tensor<2x3xi1>
//> - %12 = stablehlo.reshape %11 : tensor<2x3x1xi1>
//> - %13 = stablehlo.not %12 : tensor<2x3x1xi1>
//> - %14 = layer.softmax %4 {axis = 2} : tensor<2x3x5xf32>
//> - %15 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %16 = stablehlo.select %13, %15, %14 : tensor<2x3x5xf32>
//> + %18 = stablehlo.constant dense_resource<__elided__> : tensor<1x3x5xf32>
//> + %22 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %23 = stablehlo.reduce %18, %22 applies stablehlo.maximum {dimensions = [2]} : tensor<1x3xf32>
//> + %24 = stablehlo.reshape %23 : tensor<1x3x1xf32>
//> + %25 = stablehlo.abs %24 : tensor<1x3x1xf32>
//> and 9 more lines

func.func @by_nan(%x: tensor<2x3x4xf32>, %y: tensor<2x5x4xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (tensor<2x3x4xf32>, tensor<2x5x4xf32>) -> tensor<2x3x5xf32>
  %1 = stablehlo.constant dense<[[0.0, 0.0, 0xFF800000, 0.0, 0.0], [0xFF800000, 0xFF800000, 0xFF800000, 0xFF800000, 0xFF800000], [0xFF800000, 1.0, 0.0, 0.0, 0.0]]> : tensor<3x5xf32>
  %2 = stablehlo.add %0, %1 : (tensor<2x3x5xf32>, tensor<3x5xf32>) -> tensor<2x3x5xf32>
  %3 = layer.softmax %2 {axis = 2} : tensor<2x3x5xf32>
  %4 = stablehlo.compare NE, %3, %3 : (tensor<2x3x5xf32>, tensor<2x3x5xf32>) -> tensor<2x3x5xi1>
  %5 = stablehlo.constant dense<0.0> : tensor<f32>
  %6 = stablehlo.select %4, %5, %3 : (tensor<2x3x5xi1>, tensor<f32>, tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  return %6 : tensor<2x3x5xf32>
}
//> - %3 = stablehlo.constant dense_resource<__elided__> : tensor<3x5xf32>
//> - %4 = stablehlo.add %2, %3 : tensor<2x3x5xf32>
//> - %5 = layer.softmax %4 {axis = 2} : tensor<2x3x5xf32>
//> - %6 = stablehlo.compare %5, %5 {comparison_direction = NE} : tensor<2x3x5xi1>
//> - %7 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %8 = stablehlo.select %6, %7, %5 : tensor<2x3x5xf32>
//> + %10 = stablehlo.constant dense_resource<__elided__> : tensor<1x3x5xf32>
//> + %14 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %15 = stablehlo.reduce %10, %14 applies stablehlo.maximum {dimensions = [2]} : tensor<1x3xf32>
//> + %16 = stablehlo.reshape %15 : tensor<1x3x1xf32>
//> + %17 = stablehlo.abs %16 : tensor<1x3x1xf32>
//> + %18 = stablehlo.constant dense<0x7F800000> : tensor<f32>
//> + %19 = stablehlo.compare %17, %18 {comparison_direction = EQ} : tensor<1x3x1xi1>
//> + %20 = stablehlo.constant dense<0.0> : tensor<f32>
//> + %21 = stablehlo.select %19, %20, %10 : tensor<1x3x5xf32>
//> + %22 = stablehlo.add %2, %21 : tensor<2x3x5xf32>
//> and 4 more lines

func.func @selected(%x: tensor<2x3x4xf32>, %y: tensor<2x5x4xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.constant dense<[[true], [false], [true]]> : tensor<3x1xi1>
  %1 = stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (tensor<2x3x4xf32>, tensor<2x5x4xf32>) -> tensor<2x3x5xf32>
  %2 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %3 = stablehlo.select %0, %1, %2 : (tensor<3x1xi1>, tensor<2x3x5xf32>, tensor<f32>) -> tensor<2x3x5xf32>
  %4 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %5 = stablehlo.compare EQ, %3, %4 : (tensor<2x3x5xf32>, tensor<f32>) -> tensor<2x3x5xi1>
  %6 = stablehlo.constant dense<true> : tensor<i1>
  %7 = stablehlo.reduce(%5 init: %6) applies stablehlo.and across dimensions = [2] : (tensor<2x3x5xi1>, tensor<i1>) -> tensor<2x3xi1>
  %8 = stablehlo.reshape %7 : (tensor<2x3xi1>) -> tensor<2x3x1xi1>
  %9 = layer.softmax %3 {axis = 2} : tensor<2x3x5xf32>
  %10 = stablehlo.constant dense<0.0> : tensor<f32>
  %11 = stablehlo.select %8, %10, %9 : (tensor<2x3x1xi1>, tensor<f32>, tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  return %11 : tensor<2x3x5xf32>
}
//> - %2 = stablehlo.constant dense<[[true], [false], [true]]> : tensor<3x1xi1>
//> - %4 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %5 = stablehlo.select %2, %3, %4 : tensor<2x3x5xf32>
//> - %6 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %7 = stablehlo.compare %5, %6 {comparison_direction = EQ} : tensor<2x3x5xi1>
//> - %8 = stablehlo.constant dense<true> : tensor<i1>
//> - %12 = stablehlo.reduce %7, %8 applies stablehlo.and {dimensions = [2]} : tensor<2x3xi1>
//> - %13 = stablehlo.reshape %12 : tensor<2x3x1xi1>
//> - %14 = layer.softmax %5 {axis = 2} : tensor<2x3x5xf32>
//> - %15 = stablehlo.constant dense<0.0> : tensor<f32>
//> - %16 = stablehlo.select %13, %15, %14 : tensor<2x3x5xf32>
//> + %22 = stablehlo.constant dense<[[[0.0], [0xFF800000], [0.0]]]> : tensor<1x3x1xf32>
//> + %26 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %27 = stablehlo.reduce %22, %26 applies stablehlo.maximum {dimensions = [2]} : tensor<1x3xf32>
//> + %28 = stablehlo.reshape %27 : tensor<1x3x1xf32>
//> + %29 = stablehlo.abs %28 : tensor<1x3x1xf32>
//> and 9 more lines

func.func @any_logits(%x: tensor<2x3x5xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %1 = stablehlo.compare NE, %x, %0 : (tensor<2x3x5xf32>, tensor<f32>) -> tensor<2x3x5xi1>
  %2 = stablehlo.constant dense<false> : tensor<i1>
  %3 = stablehlo.reduce(%1 init: %2) applies stablehlo.or across dimensions = [2] : (tensor<2x3x5xi1>, tensor<i1>) -> tensor<2x3xi1>
  %4 = stablehlo.reshape %3 : (tensor<2x3xi1>) -> tensor<2x3x1xi1>
  %5 = stablehlo.not %4 : (tensor<2x3x1xi1>) -> tensor<2x3x1xi1>
  %6 = layer.softmax %x {axis = 2} : tensor<2x3x5xf32>
  %7 = stablehlo.constant dense<0.0> : tensor<f32>
  %8 = stablehlo.select %5, %7, %6 : (tensor<2x3x1xi1>, tensor<f32>, tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  return %8 : tensor<2x3x5xf32>
}
//> refused: its logits are not a product and a mask
