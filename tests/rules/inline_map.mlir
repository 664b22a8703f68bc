// rule: inline_map

func.func @difference(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %y = "stablehlo.map"(%a, %b) <{dimensions = array<i64: 0>}> ({
  ^bb0(%l: tensor<f32>, %r: tensor<f32>):
    %z = stablehlo.subtract %l, %r : tensor<f32>
    stablehlo.return %z : tensor<f32>
  }) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %5 = stablehlo.map %0, %1 ({
//> - ^bb0(%2: tensor<f32>, %3: tensor<f32>):
//> -   %4 = stablehlo.subtract %2, %3 : tensor<f32>
//> -   return %4 : tensor<f32>
//> - }) : tensor<3xf32>
//> + %5 = stablehlo.subtract %0, %1 : tensor<3xf32>
