// rule: infer_builtin_shapes

func.func @stays(%a: tensor<2x3xf32>) -> tensor<2xf32> {
  %e = tfl.elu %a : tensor<?x3xf32>
  %s = tfl.shape %e {out_type = "i32"} : tensor<2xi32>
  %y = tfl.cast %s : tensor<2xf32>
  return %y : tensor<2xf32>
}
//> - %1 = tfl.elu %0 : tensor<?x3xf32>
//> + %1 = tfl.elu %0 : tensor<2x3xf32>
//> not converted: cannot convert `tfl.elu`: a size around it does not follow from the inputs' shapes
