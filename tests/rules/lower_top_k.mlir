// rule: lower_top_k

func.func @two(%x: tensor<2x5xf32>) -> (tensor<2x2xf32>, tensor<2x2xi32>) {
  %y:2 = chlo.top_k(%x, k = 2) : tensor<2x5xf32> -> (tensor<2x2xf32>, tensor<2x2xi32>)
  return %y#0, %y#1 : tensor<2x2xf32>, tensor<2x2xi32>
}
//> - %1, %2 = chlo.top_k %0 {k = 2} : tensor<2x2xf32>, tensor<2x2xi32>
//> + %3 = stablehlo.constant dense<2> : tensor<i32>
//> + %1, %2 = tfl.topk_v2 %0, %3 : tensor<2x2xf32>, tensor<2x2xi32>
