// rule: inline_tf_xla_module

func.func @open_batch(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = tf.XlaCallModule %x {module = "ML\EFR\0DStableHLO_v1.0.0\00\01\19\05\01\05\09\01\03\0B\03\07\0F\13\17\03+\15\07\01\0D\0B\13\13\13\13\13\03\09\0B\0B\0B\0B\03\077\17\07\02c\05\0D\17\01\01\01\17\01\03\03\17\01\03#\17\01\03\81\17\01\05\05\03\01#\03\1D\0F\1D\11)\05\00\FF\FF\FF\FF\FF\FF\FF\FF\0D\05\11\03\01\03\01\09\04K\05\01P\03\01\07\04;\03\01\05\03P\05\03\07\04'\03\05\0B\03\03\07\00\05\06\09\03\01\03\01\07\04\0B\03\03\06\03\01\05\01\00\85\13\03\0B\05\15\15\11\0F\0B\11builtin\00vhlo\00module\00func_v1\00negate_v1\00return_v1\00-\00main\00\00\08\15\05\05\01\01\0B\0D\0F\0D\11\13", platforms = ["CPU"], version = 9} : tensor<*xf32>
  return %y : tensor<*xf32>
}
//> - %1 = tf.XlaCallModule %0 {module = dense_resource<__elided__> : tensor<234xui8>, platforms = ["CPU"], version = 9} : tensor<*xf32>
//> + %1 = stablehlo.negate %0 : tensor<2x3xf32>
