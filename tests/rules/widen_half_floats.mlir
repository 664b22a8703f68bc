// rule: widen_half_floats

func.func @rounding_is_kept(%x: tensor<3xf32>, %h: tensor<3xf16>) -> tensor<3xf16> {
  %a = stablehlo.convert %x : (tensor<3xf32>) -> tensor<3xf16>
  %y = stablehlo.multiply %a, %h : tensor<3xf16>
  return %y : tensor<3xf16>
}
//> - func.func @rounding_is_kept(%0: tensor<3xf32>, %1: tensor<3xf16>) -> tensor<3xf16> {
//> -   %2 = stablehlo.convert %0 : tensor<3xf16>
//> -   %3 = stablehlo.multiply %2, %1 : tensor<3xf16>
//> -   return %3 : tensor<3xf16>
//> - }
//> + func.func @rounding_is_kept(%4: tensor<3xf32>, %5: tensor<3xf16>) -> tensor<3xf16> {
//> +   %6 = stablehlo.convert %5 : tensor<3xf32>
//> +   %7 = stablehlo.convert %4 : tensor<3xf16>
//> +   %8 = stablehlo.convert %7 : tensor<3xf32>
//> +   %9 = stablehlo.multiply %8, %6 : tensor<3xf32>
//> +   %10 = stablehlo.convert %9 : tensor<3xf16>
//> +   return %10 : tensor<3xf16>
//> + }

func.func @bit_cast_keeps_its_width(%x: tensor<3xf16>) -> tensor<3xi16> {
  %a = stablehlo.negate %x : tensor<3xf16>
  %y = stablehlo.bitcast_convert %a : (tensor<3xf16>) -> tensor<3xi16>
  return %y : tensor<3xi16>
}
//> - func.func @bit_cast_keeps_its_width(%0: tensor<3xf16>) -> tensor<3xi16> {
//> -   %1 = stablehlo.negate %0 : tensor<3xf16>
//> -   %2 = stablehlo.bitcast_convert %1 : tensor<3xi16>
//> -   return %2 : tensor<3xi16>
//> - }
//> + func.func @bit_cast_keeps_its_width(%3: tensor<3xf16>) -> tensor<3xi16> {
//> +   %4 = stablehlo.convert %3 : tensor<3xf32>
//> +   %5 = stablehlo.negate %4 : tensor<3xf32>
//> +   %6 = stablehlo.convert %5 : tensor<3xf16>
//> +   %7 = stablehlo.bitcast_convert %6 : tensor<3xi16>
//> +   return %7 : tensor<3xi16>
//> + }
