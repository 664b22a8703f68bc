// rule: lower_shift

func.func @logical_on_signed(%x: tensor<5xi8>) -> tensor<5xi8> {
  %c = stablehlo.constant dense<-100> : tensor<5xi8>
  %a = stablehlo.add %x, %c : tensor<5xi8>
  %n = stablehlo.constant dense<[0, 1, 7, 8, -1]> : tensor<5xi8>
  %y = stablehlo.shift_right_logical %a, %n : tensor<5xi8>
  return %y : tensor<5xi8>
}
//> - %3 = stablehlo.constant dense<[0, 1, 7, 8, -1]> : tensor<5xi8>
//> - %4 = stablehlo.shift_right_logical %2, %3 : tensor<5xi8>
//> + %12 = stablehlo.constant dense<[false, false, false, true, true]> : tensor<5xi1>
//> + %18 = stablehlo.convert %2 : tensor<5xui8>
//> + %20 = stablehlo.constant dense<[0, 1, 7, 7, 7]> : tensor<5xui8>
//> + %21 = tfl.right_shift %18, %20 : tensor<5xui8>
//> + %22 = stablehlo.convert %21 : tensor<5xi8>
//> + %23 = stablehlo.constant dense<0> : tensor<i8>
//> + %4 = stablehlo.select %12, %23, %22 : tensor<5xi8>

func.func @long_arithmetic(%x: tensor<6xi64>) -> tensor<6xi64> {
  %c = stablehlo.constant dense<-8765432109876543210> : tensor<6xi64>
  %a = stablehlo.add %x, %c : tensor<6xi64>
  %n = stablehlo.constant dense<[0, 5, 32, 40, 63, 64]> : tensor<6xi64>
  %y = stablehlo.shift_right_arithmetic %a, %n : tensor<6xi64>
  return %y : tensor<6xi64>
}
//> - %3 = stablehlo.constant dense<[0, 5, 32, 40, 63, 64]> : tensor<6xi64>
//> - %4 = stablehlo.shift_right_arithmetic %2, %3 : tensor<6xi64>
//> + %18 = stablehlo.bitcast_convert %2 : tensor<6x2xui32>
//> + %19 = stablehlo.slice %18 {start_indices = [0, 0], limit_indices = [6, 1], strides = [1, 1]} : tensor<6x1xui32>
//> + %20 = stablehlo.reshape %19 : tensor<6xui32>
//> + %21 = stablehlo.slice %18 {start_indices = [0, 1], limit_indices = [6, 2], strides = [1, 1]} : tensor<6x1xui32>
//> + %22 = stablehlo.reshape %21 : tensor<6xui32>
//> + %23 = stablehlo.convert %22 : tensor<6xi32>
//> + %26 = stablehlo.constant dense<[0, 5, 0, 8, 31, 31]> : tensor<6xi32>
//> + %29 = stablehlo.constant dense<[false, false, true, true, true, true]> : tensor<6xi1>
//> + %31 = stablehlo.constant dense<[0, 5, 0, 8, 31, 31]> : tensor<6xui32>
//> + %32 = tfl.right_shift %20, %31 : tensor<6xui32>
//> + %33 = stablehlo.convert %32 : tensor<6xi64>
//> + %34 = stablehlo.convert %23 : tensor<6xi64>
//> + %35 = stablehlo.convert %34 : tensor<6xi32>
//> + %36 = tfl.right_shift %35, %26 : tensor<6xi32>
//> and 7 more lines

func.func @long_logical(%x: tensor<5xi64>) -> tensor<5xi64> {
  %c = stablehlo.constant dense<-8765432109876543210> : tensor<5xi64>
  %a = stablehlo.add %x, %c : tensor<5xi64>
  %n = stablehlo.constant dense<[0, 5, 32, 40, 64]> : tensor<5xi64>
  %y = stablehlo.shift_right_logical %a, %n : tensor<5xi64>
  return %y : tensor<5xi64>
}
//> - %3 = stablehlo.constant dense<[0, 5, 32, 40, 64]> : tensor<5xi64>
//> - %4 = stablehlo.shift_right_logical %2, %3 : tensor<5xi64>
//> + %12 = stablehlo.constant dense<[false, false, false, false, true]> : tensor<5xi1>
//> + %18 = stablehlo.bitcast_convert %2 : tensor<5xui64>
//> + %19 = stablehlo.bitcast_convert %18 : tensor<5x2xui32>
//> + %20 = stablehlo.slice %19 {start_indices = [0, 0], limit_indices = [5, 1], strides = [1, 1]} : tensor<5x1xui32>
//> + %21 = stablehlo.reshape %20 : tensor<5xui32>
//> + %22 = stablehlo.slice %19 {start_indices = [0, 1], limit_indices = [5, 2], strides = [1, 1]} : tensor<5x1xui32>
//> + %23 = stablehlo.reshape %22 : tensor<5xui32>
//> + %29 = stablehlo.constant dense<[false, false, true, true, true]> : tensor<5xi1>
//> + %31 = stablehlo.constant dense<[0, 5, 0, 8, 31]> : tensor<5xui32>
//> + %32 = tfl.right_shift %21, %31 : tensor<5xui32>
//> + %33 = stablehlo.convert %32 : tensor<5xi64>
//> + %34 = stablehlo.convert %23 : tensor<5xi64>
//> + %35 = stablehlo.convert %34 : tensor<5xui32>
//> + %37 = stablehlo.constant dense<[0, 5, 0, 8, 31]> : tensor<5xui32>
//> and 12 more lines

func.func @left(%x: tensor<4xui32>) -> tensor<4xui32> {
  %n = stablehlo.constant dense<[0, 5, 31, 32]> : tensor<4xui32>
  %y = stablehlo.shift_left %x, %n : tensor<4xui32>
  return %y : tensor<4xui32>
}
//> - %1 = stablehlo.constant dense<[0, 5, 31, 32]> : tensor<4xui32>
//> - %2 = stablehlo.shift_left %0, %1 : tensor<4xui32>
//> + %12 = stablehlo.constant dense<[false, false, false, true]> : tensor<4xi1>
//> + %15 = stablehlo.constant dense<[0, 5, 31, 31]> : tensor<4xi32>
//> + %18 = stablehlo.constant dense_resource<__elided__> : tensor<32xi32>
//> + %19 = tfl.gather %18, %15 {axis = 0, batch_dims = 0} : tensor<4xi32>
//> + %20 = stablehlo.convert %19 : tensor<4xui32>
//> + %21 = stablehlo.multiply %0, %20 : tensor<4xui32>
//> + %22 = stablehlo.constant dense<0> : tensor<ui32>
//> + %2 = stablehlo.select %12, %22, %21 : tensor<4xui32>
