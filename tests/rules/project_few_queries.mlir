// rule: project_few_queries
// before: fold_constants

func.func @keys(%x: tensor<1x2x1x16xf32>, %y: tensor<1x64x32xf32>) -> tensor<1x2x1x64xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<1024xf32>
  %1 = stablehlo.sine %0 : (tensor<1024xf32>) -> tensor<1024xf32>
  %2 = stablehlo.reshape %1 : (tensor<1024xf32>) -> tensor<32x32xf32>
  %3 = stablehlo.constant dense<[-0.8, 0.9, -1.4, 1.9, -1.5, -0.9, 2.0, -1.9, -0.4, 0.7, -1.8, -0.2, 1.0, -1.4, -1.0, -0.1, 1.7, 1.3, 1.3, -0.9, -0.1, -1.9, 1.4, -0.5, 0.5, -1.0, -0.5, 1.8, 2.0, 1.9, 0.7, -1.7]> : tensor<32xf32>
  %4 = tfl.fully_connected %y, %2, %3 {keep_num_dims = true} : tensor<1x64x32xf32>
  %5 = stablehlo.reshape %4 : (tensor<1x64x32xf32>) -> tensor<1x64x2x16xf32>
  %6 = stablehlo.transpose %5, dims = [0, 2, 1, 3] : (tensor<1x64x2x16xf32>) -> tensor<1x2x64x16xf32>
  %7 = tfl.batch_matmul %x, %6 {adj_y = true} : tensor<1x2x1x64xf32>
  return %7 : tensor<1x2x1x64xf32>
}
//> - %4 = stablehlo.constant dense_resource<__elided__> : tensor<32x32xf32>
//> - %5 = stablehlo.constant dense_resource<__elided__> : tensor<32xf32>
//> - %6 = tfl.fully_connected %1, %4, %5 {keep_num_dims = true} : tensor<1x64x32xf32>
//> - %7 = stablehlo.reshape %6 : tensor<1x64x2x16xf32>
//> - %8 = stablehlo.transpose %7 {permutation = [0, 2, 1, 3]} : tensor<1x2x64x16xf32>
//> - %9 = tfl.batch_matmul %0, %8 {adj_y = true} : tensor<1x2x1x64xf32>
//> + %14 = stablehlo.constant dense_resource<__elided__> : tensor<2x16x32xf32>
//> + %16 = stablehlo.constant dense_resource<__elided__> : tensor<2x1x16xf32>
//> + %17 = tfl.batch_matmul %0, %14 : tensor<1x2x1x32xf32>
//> + %18 = stablehlo.reshape %17 : tensor<1x2x32xf32>
//> + %19 = tfl.batch_matmul %18, %1 {adj_y = true} : tensor<1x2x64xf32>
//> + %20 = stablehlo.reshape %19 : tensor<1x2x1x64xf32>
//> + %21 = tfl.batch_matmul %0, %16 {adj_y = true} : tensor<1x2x1x1xf32>
//> + %9 = stablehlo.add %20, %21 : tensor<1x2x1x64xf32>

func.func @values(%x: tensor<{b}x2x2x64xf32>, %y: tensor<{b}x64x32xf32>) -> tensor<{b}x2x2x16xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<1024xf32>
  %1 = stablehlo.sine %0 : (tensor<1024xf32>) -> tensor<1024xf32>
  %2 = stablehlo.reshape %1 : (tensor<1024xf32>) -> tensor<32x32xf32>
  %3 = stablehlo.constant dense<[-0.8, 0.9, -1.4, 1.9, -1.5, -0.9, 2.0, -1.9, -0.4, 0.7, -1.8, -0.2, 1.0, -1.4, -1.0, -0.1, 1.7, 1.3, 1.3, -0.9, -0.1, -1.9, 1.4, -0.5, 0.5, -1.0, -0.5, 1.8, 2.0, 1.9, 0.7, -1.7]> : tensor<32xf32>
  %4 = tfl.fully_connected %y, %2, %3 {keep_num_dims = true} : tensor<{b}x64x32xf32>
  %5 = stablehlo.reshape %4 : (tensor<{b}x64x32xf32>) -> tensor<{b}x64x2x16xf32>
  %6 = stablehlo.transpose %5, dims = [0, 2, 1, 3] : (tensor<{b}x64x2x16xf32>) -> tensor<{b}x2x64x16xf32>
  %7 = tfl.batch_matmul %x, %6 : tensor<{b}x2x2x16xf32>
  return %7 : tensor<{b}x2x2x16xf32>
}
//> - %4 = stablehlo.constant dense_resource<__elided__> : tensor<32x32xf32>
//> - %5 = stablehlo.constant dense_resource<__elided__> : tensor<32xf32>
//> - %6 = tfl.fully_connected %1, %4, %5 {keep_num_dims = true} : tensor<{b}x64x32xf32>
//> - %7 = stablehlo.reshape %6 : tensor<{b}x64x2x16xf32>
//> - %8 = stablehlo.transpose %7 {permutation = [0, 2, 1, 3]} : tensor<{b}x2x64x16xf32>
//> - %9 = tfl.batch_matmul %0, %8 : tensor<{b}x2x2x16xf32>
//> + %14 = stablehlo.constant dense_resource<__elided__> : tensor<2x16x32xf32>
//> + %16 = stablehlo.constant dense_resource<__elided__> : tensor<2x1x16xf32>
//> + %17 = stablehlo.reshape %0 : tensor<{b}x4x64xf32>
//> + %18 = tfl.batch_matmul %17, %1 : tensor<{b}x4x32xf32>
//> + %19 = stablehlo.reshape %18 : tensor<{b}x2x2x32xf32>
//> + %22 = stablehlo.constant dense<1.0> : tensor<64x1xf32>
//> + %23 = tfl.batch_matmul %19, %14 {adj_y = true} : tensor<{b}x2x2x16xf32>
//> + %24 = tfl.batch_matmul %0, %22 : tensor<{b}x2x2x1xf32>
//> + %25 = stablehlo.multiply %24, %16 : tensor<{b}x2x2x16xf32>
//> + %9 = stablehlo.add %23, %25 : tensor<{b}x2x2x16xf32>

func.func @many_queries(%x: tensor<1x2x32x16xf32>, %y: tensor<1x64x32xf32>) -> tensor<1x2x32x64xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<1024xf32>
  %1 = stablehlo.sine %0 : (tensor<1024xf32>) -> tensor<1024xf32>
  %2 = stablehlo.reshape %1 : (tensor<1024xf32>) -> tensor<32x32xf32>
  %3 = stablehlo.constant dense<[-0.8, 0.9, -1.4, 1.9, -1.5, -0.9, 2.0, -1.9, -0.4, 0.7, -1.8, -0.2, 1.0, -1.4, -1.0, -0.1, 1.7, 1.3, 1.3, -0.9, -0.1, -1.9, 1.4, -0.5, 0.5, -1.0, -0.5, 1.8, 2.0, 1.9, 0.7, -1.7]> : tensor<32xf32>
  %4 = tfl.fully_connected %y, %2, %3 {keep_num_dims = true} : tensor<1x64x32xf32>
  %5 = stablehlo.reshape %4 : (tensor<1x64x32xf32>) -> tensor<1x64x2x16xf32>
  %6 = stablehlo.transpose %5, dims = [0, 2, 1, 3] : (tensor<1x64x2x16xf32>) -> tensor<1x2x64x16xf32>
  %7 = tfl.batch_matmul %x, %6 {adj_y = true} : tensor<1x2x32x64xf32>
  return %7 : tensor<1x2x32x64xf32>
}
//> unchanged
