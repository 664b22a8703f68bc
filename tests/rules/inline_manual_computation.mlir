// rule: inline_manual_computation

func.func @one_device(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "sdy.manual_computation"(%x) ({
  ^bb0(%a: tensor<3xf32>):
    %z = stablehlo.abs %a : tensor<3xf32>
    "sdy.return"(%z) : (tensor<3xf32>) -> ()
  }) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %3 = sdy.manual_computation %0 ({
//> - ^bb0(%1: tensor<3xf32>):
//> -   %2 = stablehlo.abs %1 : tensor<3xf32>
//> -   return %2 : tensor<3xf32>
//> - }) : tensor<3xf32>
//> + %3 = stablehlo.abs %0 : tensor<3xf32>
