// rule: lower_tf_crop

func.func @nearest(%x: tensor<1x4x4x2xf32>, %boxes: tensor<1x4xf32>) -> tensor<*xf32> {
  %i = stablehlo.constant dense<0> : tensor<1xi32>
  %s = stablehlo.constant dense<2> : tensor<2xi32>
  %y = tf.CropAndResize %x, %boxes, %i, %s {method = "nearest"} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = stablehlo.constant dense<0> : tensor<1xi32>
//> - %3 = stablehlo.constant dense<2> : tensor<2xi32>
//> - %4 = tf.CropAndResize %0, %1, %2, %3 {method = "nearest"} : tensor<*xf32>
//> + %7 = stablehlo.constant dense<3.0> : tensor<f32>
//> + %8 = stablehlo.slice %1 {start_indices = [0, 0], limit_indices = [1, 1], strides = [1, 1]} : tensor<1x1xf32>
//> + %9 = stablehlo.reshape %8 : tensor<1xf32>
//> + %10 = stablehlo.reshape %9 : tensor<1x1x1xf32>
//> + %11 = stablehlo.slice %1 {start_indices = [0, 2], limit_indices = [1, 3], strides = [1, 1]} : tensor<1x1xf32>
//> + %12 = stablehlo.reshape %11 : tensor<1xf32>
//> + %13 = stablehlo.reshape %12 : tensor<1x1x1xf32>
//> + %19 = stablehlo.constant dense<[[[0.0], [1.0]]]> : tensor<1x2x1xf32>
//> + %20 = stablehlo.multiply %10, %7 : tensor<1x1x1xf32>
//> + %21 = stablehlo.subtract %13, %10 : tensor<1x1x1xf32>
//> + %22 = stablehlo.multiply %21, %7 : tensor<1x1x1xf32>
//> + %25 = stablehlo.constant dense<1.0> : tensor<f32>
//> + %26 = stablehlo.divide %22, %25 : tensor<1x1x1xf32>
//> and 54 more lines
