// rule: fit_gpu_arg_max

func.func @least(%x: tensor<2x3xf32>) -> tensor<3xi32> {
  %0 = stablehlo.constant dense<[0]> : tensor<1xi32>
  %1 = tfl.arg_min %x, %0 {output_type = "i32"} : tensor<3xi32>
  return %1 : tensor<3xi32>
}
//> - %1 = stablehlo.constant dense<0> : tensor<1xi32>
//> - %2 = tfl.arg_min %0, %1 {output_type = "i32"} : tensor<3xi32>
//> + %3 = stablehlo.reshape %0 : tensor<1x2x3xf32>
//> + %4 = stablehlo.negate %3 : tensor<1x2x3xf32>
//> + %5 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %6 = tfl.arg_max %4, %5 {output_type = "i32"} : tensor<1x3xi32>
//> + %2 = stablehlo.reshape %6 : tensor<3xi32>

func.func @last_axis(%x: tensor<2x3xf32>) -> tensor<2xi32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = tfl.arg_max %x, %0 {output_type = "i32"} : tensor<2xi32>
  return %1 : tensor<2xi32>
}
//> - %1 = stablehlo.constant dense<1> : tensor<1xi32>
//> - %2 = tfl.arg_max %0, %1 {output_type = "i32"} : tensor<2xi32>
//> + %3 = stablehlo.reshape %0 : tensor<2x3x1xf32>
//> + %4 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %5 = tfl.arg_max %3, %4 {output_type = "i32"} : tensor<2x1xi32>
//> + %2 = stablehlo.reshape %5 : tensor<2xi32>

func.func @first_axis(%x: tensor<2x3xf32>) -> tensor<3xi32> {
  %0 = stablehlo.constant dense<[0]> : tensor<1xi32>
  %1 = tfl.arg_max %x, %0 {output_type = "i32"} : tensor<3xi32>
  return %1 : tensor<3xi32>
}
//> unchanged
