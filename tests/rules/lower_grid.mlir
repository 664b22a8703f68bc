// rule: lower_grid

func.func @unsigned(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = layer.fake_quantize %x {grid = tensor<!quant.uniform<u8:f32, 5.0e-2:100>>} : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = layer.fake_quantize %0 {grid = tensor<!quant.uniform<u8:f32, 5.0e-2:100>>} : tensor<4xf32>
//> + %1 = layer.fake_quantize %0 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2:-28>>} : tensor<4xf32>

func.func @narrow(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = layer.fake_quantize %x {grid = tensor<!quant.uniform<i8<-7:7>:f32, 5.0e-2>>} : tensor<4xf32>
  return %y : tensor<4xf32>
}
//> - %1 = layer.fake_quantize %0 {grid = tensor<!quant.uniform<i8<-7:7>:f32, 5.0e-2>>} : tensor<4xf32>
//> + %2 = stablehlo.constant dense<-0.35> : tensor<f32>
//> + %3 = stablehlo.maximum %0, %2 : tensor<4xf32>
//> + %4 = stablehlo.constant dense<0.35> : tensor<f32>
//> + %5 = stablehlo.minimum %3, %4 : tensor<4xf32>
//> + %1 = layer.fake_quantize %5 {grid = tensor<!quant.uniform<i8:f32, 5.0e-2>>} : tensor<4xf32>

func.func @per_axis(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %y = layer.fake_quantize %x {grid = tensor<1x2x!quant.uniform<i8:f32:1, {5.0e-2:1, 1.0e-1}>>} : tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}
//> - %1 = layer.fake_quantize %0 {grid = tensor<1x2x!quant.uniform<i8:f32:1, {5.0e-2:1,1.0e-1}>>} : tensor<3x2xf32>
//> + %2 = stablehlo.constant dense<[[0.05, 0.1]]> : tensor<1x2xf32>
//> + %3 = stablehlo.constant dense<[[1.0, 0.0]]> : tensor<1x2xf32>
//> + %4 = stablehlo.divide %0, %2 : tensor<3x2xf32>
//> + %5 = stablehlo.round_nearest_even %4 : tensor<3x2xf32>
//> + %6 = stablehlo.add %5, %3 : tensor<3x2xf32>
//> + %7 = stablehlo.constant dense<-128.0> : tensor<f32>
//> + %8 = stablehlo.maximum %6, %7 : tensor<3x2xf32>
//> + %9 = stablehlo.constant dense<127.0> : tensor<f32>
//> + %10 = stablehlo.minimum %8, %9 : tensor<3x2xf32>
//> + %11 = stablehlo.subtract %10, %3 : tensor<3x2xf32>
//> + %1 = stablehlo.multiply %11, %2 : tensor<3x2xf32>
