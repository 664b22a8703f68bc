// rule: narrow_doubles
// f64: as f32

func.func @product(%x: tensor<3xf64>) -> tensor<3xf64> {
  %y = stablehlo.multiply %x, %x : tensor<3xf64>
  return %y : tensor<3xf64>
}
//> - func.func @product(%0: tensor<3xf64>) -> tensor<3xf64> {
//> -   %1 = stablehlo.multiply %0, %0 : tensor<3xf64>
//> -   return %1 : tensor<3xf64>
//> - }
//> + func.func @product(%2: tensor<3xf64>) -> tensor<3xf64> {
//> +   %3 = stablehlo.convert %2 : tensor<3xf32>
//> +   %4 = stablehlo.multiply %3, %3 : tensor<3xf32>
//> +   %5 = stablehlo.convert %4 : tensor<3xf64>
//> +   return %5 : tensor<3xf64>
//> + }
