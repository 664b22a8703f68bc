// rule: lower_tf_search

func.func @buckets(%x: tensor<3xf32>) -> tensor<3xi32> {
  %y = tf.Bucketize %x {boundaries = [0.0, 1.0]} : tensor<3xi32>
  return %y : tensor<3xi32>
}
//> - %1 = tf.Bucketize %0 {boundaries = [0.0, 1.0]} : tensor<3xi32>
//> + %2 = stablehlo.constant dense<[0.0, 1.0]> : tensor<2xf32>
//> + %3 = stablehlo.reshape %0 : tensor<3x1xf32>
//> + %4 = stablehlo.compare %2, %3 {comparison_direction = LE} : tensor<3x2xi1>
//> + %5 = stablehlo.convert %4 : tensor<3x2xi32>
//> + %9 = stablehlo.constant dense<0> : tensor<i32>
//> + %1 = stablehlo.reduce %5, %9 applies stablehlo.add {dimensions = [1]} : tensor<3xi32>
