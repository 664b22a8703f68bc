// rule: choose_constant_branch

func.func @out_of_range(%x: tensor<3xf32>) -> tensor<3xf32> {
  %i = stablehlo.constant dense<-1> : tensor<i32>
  %y = "stablehlo.case"(%i) ({
    stablehlo.return %x : tensor<3xf32>
  }, {
    %z = stablehlo.abs %x : tensor<3xf32>
    stablehlo.return %z : tensor<3xf32>
  }) : (tensor<i32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.constant dense<-1> : tensor<i32>
//> - %5 = stablehlo.case %1 ({
//> -   return %0 : tensor<3xf32>
//> - }, {
//> -   %4 = stablehlo.abs %0 : tensor<3xf32>
//> -   return %4 : tensor<3xf32>
//> - }) : tensor<3xf32>
//> + %5 = stablehlo.abs %0 : tensor<3xf32>
