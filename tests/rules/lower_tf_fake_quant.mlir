// rule: lower_tf_fake_quant

func.func @nudged(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.FakeQuantWithMinMaxArgs %x {min = -0.1, max = 25.4} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.FakeQuantWithMinMaxArgs %0 {min = -0.1, max = 25.4} : tensor<*xf32>
//> + %1 = layer.fake_quantize %0 {grid = tensor<!quant.uniform<i8:f32, 1.0e-1:-127>>} : tensor<2x3xf32>

func.func @empty_range(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.FakeQuantWithMinMaxArgs %x {min = 2.0, max = 2.0} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> refused: its range is empty
//> not converted: cannot convert `tf.FakeQuantWithMinMaxArgs`: its range is empty
