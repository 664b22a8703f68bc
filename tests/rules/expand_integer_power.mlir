// rule: expand_integer_power

func.func @signed_exponents(%x: tensor<5xi8>) -> tensor<5xi8> {
  %e = stablehlo.constant dense<[0, 1, 5, -1, -2]> : tensor<5xi8>
  %y = stablehlo.power %x, %e : tensor<5xi8>
  return %y : tensor<5xi8>
}
//> - %1 = stablehlo.constant dense<[0, 1, 5, -1, -2]> : tensor<5xi8>
//> - %2 = stablehlo.power %0, %1 : tensor<5xi8>
//> + %3 = stablehlo.constant dense<1> : tensor<i8>
//> + %9 = stablehlo.constant dense<[false, true, true, true, false]> : tensor<5xi1>
//> + %10 = stablehlo.multiply %3, %0 : tensor<5xi8>
//> + %11 = stablehlo.select %9, %10, %3 : tensor<5xi8>
//> + %12 = stablehlo.multiply %0, %0 : tensor<5xi8>
//> + %18 = stablehlo.constant dense<[false, false, false, true, true]> : tensor<5xi1>
//> + %19 = stablehlo.multiply %11, %12 : tensor<5xi8>
//> + %20 = stablehlo.select %18, %19, %11 : tensor<5xi8>
//> + %21 = stablehlo.multiply %12, %12 : tensor<5xi8>
//> + %27 = stablehlo.constant dense<[false, false, true, true, true]> : tensor<5xi1>
//> + %28 = stablehlo.multiply %20, %21 : tensor<5xi8>
//> + %29 = stablehlo.select %27, %28, %20 : tensor<5xi8>
//> + %30 = stablehlo.multiply %21, %21 : tensor<5xi8>
//> + %36 = stablehlo.constant dense<[false, false, false, true, true]> : tensor<5xi1>
//> and 27 more lines
