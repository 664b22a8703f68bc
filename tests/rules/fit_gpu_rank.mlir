// rule: fit_gpu_rank

func.func @five_axes(%x: tensor<2x3x2x3x2xf32>, %y: tensor<2x1x1x3x2xf32>) -> tensor<2x3x2x3x2xf32> {
  %0 = stablehlo.add %x, %y : (tensor<2x3x2x3x2xf32>, tensor<2x1x1x3x2xf32>) -> tensor<2x3x2x3x2xf32>
  return %0 : tensor<2x3x2x3x2xf32>
}
//> - %2 = stablehlo.add %0, %1 : tensor<2x3x2x3x2xf32>
//> + %3 = stablehlo.reshape %0 : tensor<2x6x3x2xf32>
//> + %4 = stablehlo.reshape %1 : tensor<2x1x3x2xf32>
//> + %5 = stablehlo.add %3, %4 : tensor<2x6x3x2xf32>
//> + %2 = stablehlo.reshape %5 : tensor<2x3x2x3x2xf32>

func.func @reduction(%x: tensor<2x3x2x3x2xf32>) -> tensor<2x1x1x3x2xf32> {
  %0 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %1 = tfl.mean %x, %0 {keep_dims = true} : tensor<2x1x1x3x2xf32>
  return %1 : tensor<2x1x1x3x2xf32>
}
//> - %1 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
//> - %2 = tfl.mean %0, %1 {keep_dims = true} : tensor<2x1x1x3x2xf32>
//> + %3 = stablehlo.reshape %0 : tensor<2x6x3x2xf32>
//> + %4 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %5 = tfl.mean %3, %4 {keep_dims = true} : tensor<2x1x3x2xf32>
//> + %2 = stablehlo.reshape %5 : tensor<2x1x1x3x2xf32>

func.func @padded_matrix(%x: tensor<2x3xf32>) -> tensor<3x5xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.pad %x, %0, low = [1, 0], high = [0, 2], interior = [0, 0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<3x5xf32>
  return %1 : tensor<3x5xf32>
}
//> - %2 = stablehlo.pad %0, %1 {edge_padding_low = [1, 0], edge_padding_high = [0, 2], interior_padding = [0, 0]} : tensor<3x5xf32>
//> + %3 = stablehlo.reshape %0 : tensor<1x1x2x3xf32>
//> + %4 = stablehlo.pad %3, %1 {edge_padding_low = [0, 0, 1, 0], edge_padding_high = [0, 0, 0, 2], interior_padding = [0, 0, 0, 0]} : tensor<1x1x3x5xf32>
//> + %2 = stablehlo.reshape %4 : tensor<3x5xf32>

func.func @constant_with_a_batch(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<[[0.1], [1.3]]> : tensor<2x1xf32>
  %1 = stablehlo.add %x, %0 : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}
//> - %1 = stablehlo.constant dense<[[0.1], [1.3]]> : tensor<2x1xf32>
//> - %2 = stablehlo.add %0, %1 : tensor<2x3xf32>
//> + %3 = stablehlo.reshape %0 : tensor<1x1x2x3xf32>
//> + %5 = stablehlo.constant dense<[[[[0.1], [1.3]]]]> : tensor<1x1x2x1xf32>
//> + %6 = stablehlo.add %3, %5 : tensor<1x1x2x3xf32>
//> + %2 = stablehlo.reshape %6 : tensor<2x3xf32>

func.func @slices_everywhere(%x: tensor<3x3x3x3x3xf32>) -> tensor<2x2x2x2x2xf32> {
  %0 = stablehlo.slice %x [0:2, 1:3, 0:2, 1:3, 0:2] : (tensor<3x3x3x3x3xf32>) -> tensor<2x2x2x2x2xf32>
  return %0 : tensor<2x2x2x2x2xf32>
}
//> - %1 = stablehlo.slice %0 {start_indices = [0, 1, 0, 1, 0], limit_indices = [2, 3, 2, 3, 2], strides = [1, 1, 1, 1, 1]} : tensor<2x2x2x2x2xf32>
//> + %2 = stablehlo.reshape %0 : tensor<1x3x81xf32>
//> + %3 = stablehlo.slice %2 {start_indices = [0, 0, 0], limit_indices = [1, 2, 81], strides = [1, 1, 1]} : tensor<1x2x81xf32>
//> + %4 = stablehlo.reshape %3 : tensor<2x3x27xf32>
//> + %5 = stablehlo.slice %4 {start_indices = [0, 1, 0], limit_indices = [2, 3, 27], strides = [1, 1, 1]} : tensor<2x2x27xf32>
//> + %6 = stablehlo.reshape %5 : tensor<4x3x9xf32>
//> + %7 = stablehlo.slice %6 {start_indices = [0, 0, 0], limit_indices = [4, 2, 9], strides = [1, 1, 1]} : tensor<4x2x9xf32>
//> + %8 = stablehlo.reshape %7 : tensor<8x3x3xf32>
//> + %9 = stablehlo.slice %8 {start_indices = [0, 1, 0], limit_indices = [8, 3, 3], strides = [1, 1, 1]} : tensor<8x2x3xf32>
//> + %10 = stablehlo.reshape %9 : tensor<16x3x1xf32>
//> + %11 = stablehlo.slice %10 {start_indices = [0, 0, 0], limit_indices = [16, 2, 1], strides = [1, 1, 1]} : tensor<16x2x1xf32>
//> + %1 = stablehlo.reshape %11 : tensor<2x2x2x2x2xf32>

func.func @alternating(%x: tensor<2x1x2x1x2xf32>, %y: tensor<1x2x1x2x1xf32>) -> tensor<2x2x2x2x2xf32> {
  %0 = stablehlo.multiply %x, %y : (tensor<2x1x2x1x2xf32>, tensor<1x2x1x2x1xf32>) -> tensor<2x2x2x2x2xf32>
  return %0 : tensor<2x2x2x2x2xf32>
}
//> unchanged
