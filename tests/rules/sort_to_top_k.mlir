// rule: sort_to_top_k

func.func @largest(%x: tensor<2x6xf32>) -> (tensor<2x3xf32>, tensor<2x2xi32>) {
  %0 = stablehlo.iota dim = 1 : tensor<2x6xi32>
  %1:2 = "stablehlo.sort"(%x, %0) <{dimension = 1 : i64}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>):
    %first = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %first : tensor<i1>
  }) : (tensor<2x6xf32>, tensor<2x6xi32>) -> (tensor<2x6xf32>, tensor<2x6xi32>)
  %2 = stablehlo.slice %1#0 [0:2, 0:3] : (tensor<2x6xf32>) -> tensor<2x3xf32>
  %3 = stablehlo.slice %1#1 [0:2, 1:3] : (tensor<2x6xi32>) -> tensor<2x2xi32>
  return %2, %3 : tensor<2x3xf32>, tensor<2x2xi32>
}
//> - %1 = stablehlo.iota {iota_dimension = 1} : tensor<2x6xi32>
//> - %7, %8 = stablehlo.sort %0, %1 {dimension = 1} ({
//> - ^bb0(%2: tensor<f32>, %3: tensor<f32>, %4: tensor<i32>, %5: tensor<i32>):
//> -   %6 = stablehlo.compare %2, %3 {comparison_direction = GT} : tensor<i1>
//> -   return %6 : tensor<i1>
//> - }) : tensor<2x6xf32>, tensor<2x6xi32>
//> - %9 = stablehlo.slice %7 {start_indices = [0, 0], limit_indices = [2, 3], strides = [1, 1]} : tensor<2x3xf32>
//> - %10 = stablehlo.slice %8 {start_indices = [0, 1], limit_indices = [2, 3], strides = [1, 1]} : tensor<2x2xi32>
//> + %11 = stablehlo.constant dense<3> : tensor<i32>
//> + %12, %13 = tfl.topk_v2 %0, %11 : tensor<2x3xf32>, tensor<2x3xi32>
//> + %9 = stablehlo.slice %12 {start_indices = [0, 0], limit_indices = [2, 3], strides = [1, 1]} : tensor<2x3xf32>
//> + %10 = stablehlo.slice %13 {start_indices = [0, 1], limit_indices = [2, 3], strides = [1, 1]} : tensor<2x2xi32>

func.func @smallest_with_labels(%x: tensor<2x6xf32>, %y: tensor<2x6xi32>) -> (tensor<2x2xf32>, tensor<2x1xi32>) {
  %0:2 = "stablehlo.sort"(%x, %y) <{dimension = 1 : i64}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>):
    %first = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %first : tensor<i1>
  }) : (tensor<2x6xf32>, tensor<2x6xi32>) -> (tensor<2x6xf32>, tensor<2x6xi32>)
  %1 = stablehlo.slice %0#0 [0:2, 0:2] : (tensor<2x6xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.slice %0#1 [0:2, 1:2] : (tensor<2x6xi32>) -> tensor<2x1xi32>
  return %1, %2 : tensor<2x2xf32>, tensor<2x1xi32>
}
//> - %7, %8 = stablehlo.sort %0, %1 {dimension = 1} ({
//> - ^bb0(%2: tensor<f32>, %3: tensor<f32>, %4: tensor<i32>, %5: tensor<i32>):
//> -   %6 = stablehlo.compare %2, %3 {comparison_direction = LT} : tensor<i1>
//> -   return %6 : tensor<i1>
//> - }) : tensor<2x6xf32>, tensor<2x6xi32>
//> - %9 = stablehlo.slice %7 {start_indices = [0, 0], limit_indices = [2, 2], strides = [1, 1]} : tensor<2x2xf32>
//> - %10 = stablehlo.slice %8 {start_indices = [0, 1], limit_indices = [2, 2], strides = [1, 1]} : tensor<2x1xi32>
//> + %11 = stablehlo.negate %0 : tensor<2x6xf32>
//> + %12 = stablehlo.constant dense<2> : tensor<i32>
//> + %13, %14 = tfl.topk_v2 %11, %12 : tensor<2x2xf32>, tensor<2x2xi32>
//> + %15 = tfl.gather %0, %14 {axis = 1, batch_dims = 1} : tensor<2x2xf32>
//> + %9 = stablehlo.slice %15 {start_indices = [0, 0], limit_indices = [2, 2], strides = [1, 1]} : tensor<2x2xf32>
//> + %17 = tfl.gather %1, %14 {axis = 1, batch_dims = 1} : tensor<2x2xi32>
//> + %10 = stablehlo.slice %17 {start_indices = [0, 1], limit_indices = [2, 2], strides = [1, 1]} : tensor<2x1xi32>

func.func @whole(%x: tensor<2x6xf32>) -> (tensor<2x6xf32>, tensor<2x6xi32>) {
  %0 = stablehlo.iota dim = 1 : tensor<2x6xi32>
  %1:2 = "stablehlo.sort"(%x, %0) <{dimension = 1 : i64}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>):
    %first = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %first : tensor<i1>
  }) : (tensor<2x6xf32>, tensor<2x6xi32>) -> (tensor<2x6xf32>, tensor<2x6xi32>)
  %2 = stablehlo.slice %1#0 [0:2, 0:6] : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %2, %1#1 : tensor<2x6xf32>, tensor<2x6xi32>
}
//> unchanged
