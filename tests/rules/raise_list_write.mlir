// rule: raise_list_write

func.func @row(%list: tensor<3x2xf32>, %row: tensor<1x2xf32>, %flag: tensor<i1>) -> tensor<3x2xf32> {
  %i = stablehlo.convert %flag : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<1xi32>
  %all = stablehlo.constant dense<-1> : tensor<1xi32>
  %start = stablehlo.constant dense<0> : tensor<2xi32>
  %rest = stablehlo.constant dense<-1> : tensor<2xi32>
  %next = stablehlo.add %i, %one : tensor<i32>
  %i1 = stablehlo.reshape %i : tensor<1xi32>
  %next1 = stablehlo.reshape %next : tensor<1xi32>
  %size = stablehlo.concatenate %i1, %all, dim = 0 : tensor<2xi32>
  %resume = stablehlo.concatenate %next1, %zero, dim = 0 : tensor<2xi32>
  %before = tfl.slice %list, %start, %size : tensor<?x2xf32>
  %after = tfl.slice %list, %resume, %rest : tensor<?x2xf32>
  %y = tfl.concatenation %before, %row, %after {axis = 0} : tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}
