// rule: unwrap_custom_call

func.func @top_k(%x: tensor<2x5xf32>) -> (tensor<2x2xf32>, tensor<2x2xi32>) {
  %y:2 = stablehlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 2 : i64}} : (tensor<2x5xf32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
  return %y#0, %y#1 : tensor<2x2xf32>, tensor<2x2xi32>
}
//> - %1, %2 = stablehlo.custom_call @mhlo.topk(%0) {mhlo.attributes = {k = 2}} : tensor<2x2xf32>, tensor<2x2xi32>
//> + %1, %2 = chlo.top_k %0 {k = 2} : tensor<2x2xf32>, tensor<2x2xi32>
