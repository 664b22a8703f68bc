// rule: expand_zeta

func.func @polygamma(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = stablehlo.exponential %x : tensor<4xf32>
  %n = stablehlo.constant dense<[0.0, 1.0, 2.0, 3.0]> : tensor<4xf32>
  %y = chlo.polygamma %n, %a : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %2 = stablehlo.constant dense<[0.0, 1.0, 2.0, 3.0]> : tensor<4xf32>
//> - %3 = chlo.polygamma %2, %1 : tensor<4xf32>
//> + %179 = stablehlo.constant dense<[1.0, 1.0, 2.0, 6.0]> : tensor<4xf32>
//> + %182 = stablehlo.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
//> + %183 = stablehlo.constant dense<10.0> : tensor<f32>
//> + %184 = stablehlo.add %1, %183 : tensor<4xf32>
//> + %187 = stablehlo.constant dense<[0.0, 1.0, 2.0, 3.0]> : tensor<4xf32>
//> + %188 = stablehlo.divide %184, %187 : tensor<4xf32>
//> + %189 = stablehlo.constant dense<0.5> : tensor<f32>
//> + %190 = stablehlo.add %188, %189 : tensor<4xf32>
//> + %191 = stablehlo.divide %182, %184 : tensor<4xf32>
//> + %192 = stablehlo.constant dense<0.083333336> : tensor<f32>
//> + %193 = stablehlo.multiply %191, %192 : tensor<4xf32>
//> + %194 = stablehlo.add %190, %193 : tensor<4xf32>
//> + %197 = stablehlo.constant dense<[2.0, 3.0, 4.0, 5.0]> : tensor<4xf32>
//> + %198 = stablehlo.multiply %191, %197 : tensor<4xf32>
//> and 165 more lines
