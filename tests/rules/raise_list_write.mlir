// rule: raise_list_write

func.func @row(%list: tensor<3x2xf32>, %row: tensor<1x2xf32>, %flag: tensor<i1>) -> tensor<3x2xf32> {
  %bit = stablehlo.convert %flag : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %i = stablehlo.maximum %bit, %one : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<1xi32>
  %all = stablehlo.constant dense<-1> : tensor<1xi32>
  %start = stablehlo.constant dense<0> : tensor<2xi32>
  %rest = stablehlo.constant dense<-1> : tensor<2xi32>
  %next = stablehlo.add %i, %one : tensor<i32>
  %i1 = stablehlo.reshape %i : tensor<1xi32>
  %next1 = stablehlo.reshape %next : tensor<1xi32>
  %size = stablehlo.concatenate %i1, %all, dim = 0 : tensor<2xi32>
  %resume = stablehlo.concatenate %next1, %zero, dim = 0 : tensor<2xi32>
  %before = tfl.slice %list, %start, %size : tensor<1x2xf32>
  %after = tfl.slice %list, %resume, %rest : tensor<1x2xf32>
  %y = tfl.concatenation %before, %row, %after {axis = 0} : tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}
//> - %6 = stablehlo.constant dense<0> : tensor<1xi32>
//> - %7 = stablehlo.constant dense<-1> : tensor<1xi32>
//> - %8 = stablehlo.constant dense<0> : tensor<2xi32>
//> - %9 = stablehlo.constant dense<-1> : tensor<2xi32>
//> - %10 = stablehlo.add %5, %4 : tensor<i32>
//> - %11 = stablehlo.reshape %5 : tensor<1xi32>
//> - %12 = stablehlo.reshape %10 : tensor<1xi32>
//> - %13 = stablehlo.concatenate %11, %7 {dimension = 0} : tensor<2xi32>
//> - %14 = stablehlo.concatenate %12, %6 {dimension = 0} : tensor<2xi32>
//> - %15 = tfl.slice %0, %8, %13 : tensor<1x2xf32>
//> - %16 = tfl.slice %0, %14, %9 : tensor<1x2xf32>
//> - %17 = tfl.concatenation %15, %1, %16 {axis = 0} : tensor<3x2xf32>
//> + %18 = stablehlo.constant dense<0> : tensor<i32>
//> + %17 = stablehlo.dynamic_update_slice %0, %1, %5, %18 : tensor<3x2xf32>
