// rule: project_before_resize
// before: fold_constants

func.func @alone(%x: tensor<1x2x3x32xf32>) -> tensor<1x4x6x4xf32> {
  %0 = stablehlo.constant dense<[4, 6]> : tensor<2xi32>
  %1 = tfl.resize_bilinear %x, %0 {half_pixel_centers = true} : tensor<1x4x6x32xf32>
  %2 = stablehlo.iota dim = 0 : tensor<128xf32>
  %3 = stablehlo.sine %2 : (tensor<128xf32>) -> tensor<128xf32>
  %4 = stablehlo.reshape %3 : (tensor<128xf32>) -> tensor<4x1x1x32xf32>
  %5 = stablehlo.iota dim = 0 : tensor<4xf32>
  %6 = stablehlo.sine %5 : (tensor<4xf32>) -> tensor<4xf32>
  %7 = stablehlo.reshape %6 : (tensor<4xf32>) -> tensor<4xf32>
  %8 = tfl.conv_2d %1, %4, %7 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x4x6x4xf32>
  return %8 : tensor<1x4x6x4xf32>
}
//> - %2 = tfl.resize_bilinear %0, %1 {half_pixel_centers = true} : tensor<1x4x6x32xf32>
//> - %9 = tfl.conv_2d %2, %5, %8 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x4x6x4xf32>
//> + %16 = tfl.conv_2d %0, %5, %8 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x4xf32>
//> + %9 = tfl.resize_bilinear %16, %1 {half_pixel_centers = true} : tensor<1x4x6x4xf32>

func.func @among_others(%x: tensor<1x4x6x2xf32>, %y: tensor<1x2x3x32xf32>, %z: tensor<1x4x6x3xf32>) -> tensor<1x4x6x4xf32> {
  %0 = stablehlo.constant dense<[4, 6]> : tensor<2xi32>
  %1 = tfl.resize_nearest_neighbor %y, %0 {half_pixel_centers = true} : tensor<1x4x6x32xf32>
  %2 = stablehlo.concatenate %x, %1, %z, dim = 3 : (tensor<1x4x6x2xf32>, tensor<1x4x6x32xf32>, tensor<1x4x6x3xf32>) -> tensor<1x4x6x37xf32>
  %3 = stablehlo.iota dim = 0 : tensor<148xf32>
  %4 = stablehlo.sine %3 : (tensor<148xf32>) -> tensor<148xf32>
  %5 = stablehlo.reshape %4 : (tensor<148xf32>) -> tensor<4x1x1x37xf32>
  %6 = stablehlo.iota dim = 0 : tensor<4xf32>
  %7 = stablehlo.sine %6 : (tensor<4xf32>) -> tensor<4xf32>
  %8 = stablehlo.reshape %7 : (tensor<4xf32>) -> tensor<4xf32>
  %9 = tfl.conv_2d %2, %5, %8 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x4x6x4xf32>
  return %9 : tensor<1x4x6x4xf32>
}
//> - %4 = tfl.resize_nearest_neighbor %1, %3 {half_pixel_centers = true} : tensor<1x4x6x32xf32>
//> - %5 = stablehlo.concatenate %0, %4, %2 {dimension = 3} : tensor<1x4x6x37xf32>
//> - %8 = stablehlo.constant dense_resource<__elided__> : tensor<4x1x1x37xf32>
//> - %12 = tfl.conv_2d %5, %8, %11 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x4x6x4xf32>
//> + %20 = stablehlo.constant dense_resource<__elided__> : tensor<4x1x1x32xf32>
//> + %21 = tfl.conv_2d %1, %20, %11 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x2x3x4xf32>
//> + %22 = tfl.resize_nearest_neighbor %21, %3 {half_pixel_centers = true} : tensor<1x4x6x4xf32>
//> + %23 = stablehlo.concatenate %0, %2 {dimension = 3} : tensor<1x4x6x5xf32>
//> + %29 = stablehlo.constant dense_resource<__elided__> : tensor<4x1x1x5xf32>
//> + %32 = stablehlo.constant dense<0.0> : tensor<4xf32>
//> + %33 = tfl.conv_2d %23, %29, %32 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x4x6x4xf32>
//> + %12 = stablehlo.add %33, %22 : tensor<1x4x6x4xf32>

func.func @few_channels(%x: tensor<1x2x3x4xf32>) -> tensor<1x4x6x4xf32> {
  %0 = stablehlo.constant dense<[4, 6]> : tensor<2xi32>
  %1 = tfl.resize_bilinear %x, %0 {half_pixel_centers = true} : tensor<1x4x6x4xf32>
  %2 = stablehlo.iota dim = 0 : tensor<16xf32>
  %3 = stablehlo.sine %2 : (tensor<16xf32>) -> tensor<16xf32>
  %4 = stablehlo.reshape %3 : (tensor<16xf32>) -> tensor<4x1x1x4xf32>
  %5 = stablehlo.iota dim = 0 : tensor<4xf32>
  %6 = stablehlo.sine %5 : (tensor<4xf32>) -> tensor<4xf32>
  %7 = stablehlo.reshape %6 : (tensor<4xf32>) -> tensor<4xf32>
  %8 = tfl.conv_2d %1, %4, %7 {padding = VALID, stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1} : tensor<1x4x6x4xf32>
  return %8 : tensor<1x4x6x4xf32>
}
//> unchanged
