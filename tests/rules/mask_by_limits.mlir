// rule: mask_by_limits

func.func @lowest_number(%x: tensor<2x3x4xf32>, %y: tensor<2x5x4xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.constant dense<[[true, false, true, true, false], [false, false, false, false, false], [true, true, true, true, true]]> : tensor<3x5xi1>
  %1 = stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (tensor<2x3x4xf32>, tensor<2x5x4xf32>) -> tensor<2x3x5xf32>
  %2 = stablehlo.constant dense<-3.0e+38> : tensor<f32>
  %3 = stablehlo.select %0, %1, %2 : (tensor<3x5xi1>, tensor<2x3x5xf32>, tensor<f32>) -> tensor<2x3x5xf32>
  %4 = layer.softmax %3 {axis = 2} : tensor<2x3x5xf32>
  return %4 : tensor<2x3x5xf32>
}
//> - %2 = stablehlo.constant dense_resource<__elided__> : tensor<3x5xi1>
//> - %4 = stablehlo.constant dense<-3.0e38> : tensor<f32>
//> - %5 = stablehlo.select %2, %3, %4 : tensor<2x3x5xf32>
//> + %10 = stablehlo.constant dense_resource<__elided__> : tensor<3x5xf32>
//> + %5 = stablehlo.minimum %3, %10 : tensor<2x3x5xf32>

func.func @minus_infinity(%x: tensor<2x5xf32>) -> tensor<2x5xf32> {
  %0 = stablehlo.constant dense<[true, false, false, true, false]> : tensor<5xi1>
  %1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %2 = stablehlo.select %0, %1, %x : (tensor<5xi1>, tensor<f32>, tensor<2x5xf32>) -> tensor<2x5xf32>
  %3 = layer.softmax %2 {axis = 1} : tensor<2x5xf32>
  return %3 : tensor<2x5xf32>
}
//> - %1 = stablehlo.constant dense<[true, false, false, true, false]> : tensor<5xi1>
//> - %2 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %3 = stablehlo.select %1, %2, %0 : tensor<2x5xf32>
//> + %8 = stablehlo.constant dense<[0xFF800000, 0x7F800000, 0x7F800000, 0xFF800000, 0x7F800000]> : tensor<5xf32>
//> + %3 = stablehlo.minimum %0, %8 : tensor<2x5xf32>

func.func @small_filler(%x: tensor<5xi1>, %y: tensor<2x5xf32>) -> tensor<2x5xf32> {
  %0 = stablehlo.constant dense<-1.0> : tensor<f32>
  %1 = stablehlo.select %x, %y, %0 : (tensor<5xi1>, tensor<2x5xf32>, tensor<f32>) -> tensor<2x5xf32>
  %2 = layer.softmax %1 {axis = 1} : tensor<2x5xf32>
  return %2 : tensor<2x5xf32>
}
//> - %2 = stablehlo.constant dense<-1.0> : tensor<f32>
//> - %3 = stablehlo.select %0, %1, %2 : tensor<2x5xf32>
//> + %5 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> + %6 = stablehlo.constant dense<-1.0> : tensor<f32>
//> + %7 = stablehlo.select %0, %5, %6 : tensor<5xf32>
//> + %8 = stablehlo.maximum %1, %7 : tensor<2x5xf32>
//> + %9 = stablehlo.constant dense<0x7F800000> : tensor<f32>
//> + %10 = stablehlo.constant dense<-1.0> : tensor<f32>
//> + %11 = stablehlo.select %0, %9, %10 : tensor<5xf32>
//> + %3 = stablehlo.minimum %8, %11 : tensor<2x5xf32>

func.func @whole_mask(%x: tensor<2x5xi1>, %y: tensor<2x5xf32>) -> tensor<2x5xf32> {
  %0 = stablehlo.constant dense<-1.0> : tensor<f32>
  %1 = stablehlo.select %x, %y, %0 : (tensor<2x5xi1>, tensor<2x5xf32>, tensor<f32>) -> tensor<2x5xf32>
  %2 = layer.softmax %1 {axis = 1} : tensor<2x5xf32>
  return %2 : tensor<2x5xf32>
}
//> unchanged
