// rule: recognize_arg_max

func.func @first_of_equals(%x: tensor<2x4xf32>) -> (tensor<2xf32>, tensor<2xi32>) {
  %i = stablehlo.iota dim = 1 : tensor<2x4xi32>
  %n = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %z = stablehlo.constant dense<0> : tensor<i32>
  %y:2 = "stablehlo.reduce"(%x, %i, %n, %z) <{dimensions = array<i64: 1>}> ({
  ^bb0(%a: tensor<f32>, %p: tensor<i32>, %b: tensor<f32>, %q: tensor<i32>):
    %g = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %v = stablehlo.select %g, %a, %b : tensor<i1>, tensor<f32>
    %e = stablehlo.compare EQ, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %m = stablehlo.minimum %p, %q : tensor<i32>
    %s = stablehlo.select %g, %p, %q : tensor<i1>, tensor<i32>
    %k = stablehlo.select %e, %m, %s : tensor<i1>, tensor<i32>
    stablehlo.return %v, %k : tensor<f32>, tensor<i32>
  }) : (tensor<2x4xf32>, tensor<2x4xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
  return %y#0, %y#1 : tensor<2xf32>, tensor<2xi32>
}
//> - %1 = stablehlo.iota {iota_dimension = 1} : tensor<2x4xi32>
//> - %2 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> - %3 = stablehlo.constant dense<0> : tensor<i32>
//> - %14, %15 = stablehlo.reduce %0, %1, %2, %3 {dimensions = [1]} ({
//> - ^bb0(%4: tensor<f32>, %5: tensor<i32>, %6: tensor<f32>, %7: tensor<i32>):
//> -   %8 = stablehlo.compare %4, %6 {comparison_direction = GE} : tensor<i1>
//> -   %9 = stablehlo.select %8, %4, %6 : tensor<f32>
//> -   %10 = stablehlo.compare %4, %6 {comparison_direction = EQ} : tensor<i1>
//> -   %11 = stablehlo.minimum %5, %7 : tensor<i32>
//> -   %12 = stablehlo.select %8, %5, %7 : tensor<i32>
//> -   %13 = stablehlo.select %10, %11, %12 : tensor<i32>
//> -   return %9, %13 : tensor<f32>, tensor<i32>
//> - }) : tensor<2xf32>, tensor<2xi32>
//> + %16 = stablehlo.constant dense<1> : tensor<1xi32>
//> + %15 = tfl.arg_max %0, %16 {output_type = "i32"} : tensor<2xi32>
//> + %21 = stablehlo.constant dense<0xFF800000> : tensor<f32>
//> and 1 more lines
