// rule: lower_tf_resize

func.func @bilinear(%x: tensor<1x4x4x2xf32>) -> tensor<*xf32> {
  %s = stablehlo.constant dense<6> : tensor<2xi32>
  %y = tf.ResizeBilinear %x, %s {half_pixel_centers = true} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = stablehlo.constant dense<6> : tensor<2xi32>
//> - %2 = tf.ResizeBilinear %0, %1 {half_pixel_centers = true} : tensor<*xf32>
//> + %3 = stablehlo.constant dense<6> : tensor<2xi32>
//> + %2 = tfl.resize_bilinear %0, %3 {half_pixel_centers = true} : tensor<1x6x6x2xf32>
