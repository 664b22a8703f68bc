// rule: remove_collective

func.func @alone(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "stablehlo.all_reduce"(%x) <{replica_groups = dense<0> : tensor<1x1xi64>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.add %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %4 = stablehlo.all_reduce %0 {replica_groups = dense<0> : tensor<1x1xi64>} ({
//> - ^bb0(%1: tensor<f32>, %2: tensor<f32>):
//> -   %3 = stablehlo.add %1, %2 : tensor<f32>
//> -   return %3 : tensor<f32>
//> - }) : tensor<3xf32>
//>   %4 becomes %0

func.func @with_another(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "stablehlo.all_reduce"(%x) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.add %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> refused: it spans several devices, and LiteRT runs on one
//> not converted: cannot convert `stablehlo.all_reduce`: it spans several devices, and LiteRT runs on one
