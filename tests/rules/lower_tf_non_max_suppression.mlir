// rule: lower_tf_non_max_suppression

func.func @two_boxes(%boxes: tensor<5x4xf32>, %scores: tensor<5xf32>) -> tensor<*xi32> {
  %n = stablehlo.constant dense<2> : tensor<i32>
  %t = stablehlo.constant dense<0.5> : tensor<f32>
  %y = tf.NonMaxSuppressionV3 %boxes, %scores, %n, %t, %t : tensor<*xi32>
  return %y : tensor<*xi32>
}
//> - %4 = tf.NonMaxSuppressionV3 %0, %1, %2, %3, %3 : tensor<*xi32>
//> + %5 = stablehlo.reshape %0 : tensor<1x5x4xf32>
//> + %6 = stablehlo.reshape %1 : tensor<1x1x5xf32>
//> + %7 = stablehlo.slice %5 {start_indices = [0, 0, 0], limit_indices = [1, 5, 1], strides = [1, 1, 1]} : tensor<1x5x1xf32>
//> + %8 = stablehlo.reshape %7 : tensor<1x5xf32>
//> + %9 = stablehlo.reshape %8 : tensor<1x1x5xf32>
//> + %10 = stablehlo.slice %5 {start_indices = [0, 0, 2], limit_indices = [1, 5, 3], strides = [1, 1, 1]} : tensor<1x5x1xf32>
//> + %11 = stablehlo.reshape %10 : tensor<1x5xf32>
//> + %12 = stablehlo.reshape %11 : tensor<1x1x5xf32>
//> + %13 = stablehlo.minimum %9, %12 : tensor<1x1x5xf32>
//> + %14 = stablehlo.maximum %9, %12 : tensor<1x1x5xf32>
//> + %15 = stablehlo.slice %5 {start_indices = [0, 0, 1], limit_indices = [1, 5, 2], strides = [1, 1, 1]} : tensor<1x5x1xf32>
//> + %16 = stablehlo.reshape %15 : tensor<1x5xf32>
//> + %17 = stablehlo.reshape %16 : tensor<1x1x5xf32>
//> + %18 = stablehlo.slice %5 {start_indices = [0, 0, 3], limit_indices = [1, 5, 4], strides = [1, 1, 1]} : tensor<1x5x1xf32>
//> + %19 = stablehlo.reshape %18 : tensor<1x5xf32>
//> and 103 more lines

func.func @soft(%boxes: tensor<5x4xf32>, %scores: tensor<5xf32>) -> tensor<*xi32> {
  %n = stablehlo.constant dense<2> : tensor<i32>
  %t = stablehlo.constant dense<0.5> : tensor<f32>
  %y = tf.NonMaxSuppressionV5 %boxes, %scores, %n, %t, %t, %t : tensor<*xi32>
  return %y : tensor<*xi32>
}
//> refused: it lowers the scores of overlapping boxes
//> not converted: cannot convert `tf.NonMaxSuppressionV5`: it lowers the scores of overlapping boxes
