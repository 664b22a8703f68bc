// rule: lower_tf_product

func.func @transposed(%x: tensor<2x3xf32>, %w: tensor<4x3xf32>) -> tensor<*xf32> {
  %y = tf.MatMul %x, %w {transpose_b = true} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %2 = tf.MatMul %0, %1 {transpose_b = true} : tensor<*xf32>
//> + %3 = stablehlo.transpose %1 {permutation = [1, 0]} : tensor<3x4xf32>
//> + %2 = stablehlo.dot_general %0, %3 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x4xf32>
