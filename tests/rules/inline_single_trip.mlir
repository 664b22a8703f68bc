// rule: inline_single_trip

func.func @once(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %a = %x) : tensor<i32>, tensor<3xf32>
  cond {
    %n = stablehlo.constant dense<1> : tensor<i32>
    %c = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %j = stablehlo.add %i, %one : tensor<i32>
    %b = stablehlo.multiply %a, %y : tensor<3xf32>
    stablehlo.return %j, %b : tensor<i32>, tensor<3xf32>
  }
  return %r#1 : tensor<3xf32>
}
//> - %2 = stablehlo.constant dense<0> : tensor<i32>
//> - %13, %14 = stablehlo.while %2, %0 ({
//> - ^bb0(%3: tensor<i32>, %4: tensor<3xf32>):
//> -   %5 = stablehlo.constant dense<1> : tensor<i32>
//> -   %6 = stablehlo.compare %3, %5 {comparison_direction = LT} : tensor<i1>
//> -   return %6 : tensor<i1>
//> - }, {
//> - ^bb0(%7: tensor<i32>, %8: tensor<3xf32>):
//> -   %9 = stablehlo.constant dense<1> : tensor<i32>
//> -   %10 = stablehlo.add %7, %9 : tensor<i32>
//> -   %12 = stablehlo.multiply %8, %1 : tensor<3xf32>
//> -   return %10, %12 : tensor<i32>, tensor<3xf32>
//> - }) : tensor<i32>, tensor<3xf32>
//> + %14 = stablehlo.multiply %0, %1 : tensor<3xf32>

func.func @twice(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %a = %x) : tensor<i32>, tensor<3xf32>
  cond {
    %n = stablehlo.constant dense<2> : tensor<i32>
    %c = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %j = stablehlo.add %i, %one : tensor<i32>
    %b = stablehlo.multiply %a, %y : tensor<3xf32>
    stablehlo.return %j, %b : tensor<i32>, tensor<3xf32>
  }
  return %r#1 : tensor<3xf32>
}
//> unchanged

func.func @never(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %a = %x) : tensor<i32>, tensor<3xf32>
  cond {
    %n = stablehlo.constant dense<0> : tensor<i32>
    %c = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %j = stablehlo.add %i, %one : tensor<i32>
    %b = stablehlo.multiply %a, %y : tensor<3xf32>
    stablehlo.return %j, %b : tensor<i32>, tensor<3xf32>
  }
  return %r#1 : tensor<3xf32>
}
//> unchanged
