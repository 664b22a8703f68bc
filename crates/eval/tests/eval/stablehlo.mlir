// The lines after each function hold its inputs (<) and the results that XLA's CPU backend gives (>).

// integer_division
func.func @main(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.divide %arg0, %arg1 : tensor<4xi32>
  %1 = stablehlo.remainder %arg0, %arg1 : tensor<4xi32>
  return %0, %1 : tensor<4xi32>, tensor<4xi32>
}
//< 7 -7 7 -2147483648
//< -2 2 0 -1
//> -3 -3 -1 -2147483648
//> 1 -1 7 0

// -----

// unsigned_division_by_zero
func.func @main(%arg0: tensor<2xui8>, %arg1: tensor<2xui8>) -> (tensor<2xui8>, tensor<2xui8>) {
  %0 = stablehlo.divide %arg0, %arg1 : tensor<2xui8>
  %1 = stablehlo.remainder %arg0, %arg1 : tensor<2xui8>
  return %0, %1 : tensor<2xui8>, tensor<2xui8>
}
//< 200 9
//< 0 2
//> 255 4
//> 200 1

// -----

// oversized_shifts
func.func @main(%arg0: tensor<4xi8>, %arg1: tensor<4xi8>) -> (tensor<4xi8>, tensor<4xi8>, tensor<4xi8>) {
  %0 = stablehlo.shift_left %arg0, %arg1 : tensor<4xi8>
  %1 = stablehlo.shift_right_arithmetic %arg0, %arg1 : tensor<4xi8>
  %2 = stablehlo.shift_right_logical %arg0, %arg1 : tensor<4xi8>
  return %0, %1, %2 : tensor<4xi8>, tensor<4xi8>, tensor<4xi8>
}
//< -7 -7 -7 100
//< 1 8 -1 7
//> -14 0 0 0
//> -4 -1 -1 0
//> 124 0 0 0

// -----

// bit_counts
func.func @main(%arg0: tensor<3xi16>) -> (tensor<3xi16>, tensor<3xi16>, tensor<3xi16>) {
  %0 = stablehlo.count_leading_zeros %arg0 : tensor<3xi16>
  %1 = stablehlo.popcnt %arg0 : tensor<3xi16>
  %2 = stablehlo.not %arg0 : tensor<3xi16>
  return %0, %1, %2 : tensor<3xi16>, tensor<3xi16>, tensor<3xi16>
}
//< 0 -1 300
//> 16 0 7
//> 0 16 4
//> -1 0 -301

// -----

// saturating_casts
func.func @main(%arg0: tensor<5xf32>) -> (tensor<5xi8>, tensor<5xui32>, tensor<5xi1>) {
  %0 = stablehlo.convert %arg0 : (tensor<5xf32>) -> tensor<5xi8>
  %1 = stablehlo.convert %arg0 : (tensor<5xf32>) -> tensor<5xui32>
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %2 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<5xf32>
  %3 = stablehlo.compare NE, %arg0, %2, FLOAT : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xi1>
  %4 = stablehlo.convert %3 : tensor<5xi1>
  return %0, %1, %4 : tensor<5xi8>, tensor<5xui32>, tensor<5xi1>
}
//< -300.5 -1.7 0.5 1e+20 NaN
//> -128 -1 0 127 0
//> 0 0 0 4294967295 0
//> 1 1 1 1 1

// -----

// bitcast_between_widths
func.func @main(%arg0: tensor<2xf32>) -> (tensor<2x4xui8>) {
  %0 = stablehlo.bitcast_convert %arg0 : (tensor<2xf32>) -> tensor<2x4xui8>
  return %0 : tensor<2x4xui8>
}
//< 1.0 -2.5
//> 0 0 128 63 0 0 32 192

// -----

// roundings
func.func @main(%arg0: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.round_nearest_afz %arg0 : tensor<4xf32>
  %1 = stablehlo.round_nearest_even %arg0 : tensor<4xf32>
  %cst = stablehlo.constant dense<1.000000e+03> : tensor<f32>
  %2 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<4xf32>
  %3 = stablehlo.multiply %arg0, %2 : tensor<4xf32>
  %4 = stablehlo.reduce_precision %3, format = e4m2 : tensor<4xf32>
  %5 = stablehlo.negate %arg0 : tensor<4xf32>
  %6 = chlo.next_after %arg0, %5 : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  return %0, %1, %4, %6 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
//< 0.5 -2.5 1.3 0.11
//> 1.0 -3.0 1.0 0.0
//> 0.0 -2.0 1.0 0.0
//> inf -inf inf 112.0
//> 0.49999997 -2.4999998 1.2999998 0.10999999

// -----

// special_functions
func.func @main(%a: tensor<3xf32>, %b: tensor<3xf32>, %n: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %0 = chlo.digamma %b : tensor<3xf32> -> tensor<3xf32>
  %1 = chlo.erf_inv %a : tensor<3xf32> -> tensor<3xf32>
  %2 = chlo.bessel_i1e %b : tensor<3xf32> -> tensor<3xf32>
  %3 = chlo.lgamma %a : tensor<3xf32> -> tensor<3xf32>
  %4 = chlo.zeta %n, %a : tensor<3xf32>, tensor<3xf32> -> tensor<3xf32>
  %5 = chlo.polygamma %n, %a : tensor<3xf32>, tensor<3xf32> -> tensor<3xf32>
  return %0, %1, %2, %3, %4, %5 : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}
//< -0.3 0.05 0.99
//< -2.7 0.5 40.0
//< 2.0 3.0 5.0
//> -1.1153479 -1.96351 3.6763275
//> -0.27246273 0.044340387 1.8213866
//> -0.20269907 0.1564208 0.06248223
//> 1.46484 2.9688792 0.0058548013
//> 13.945161 8001.0537 1.0893432
//> 67.63909 960006.2 129.60132

// -----

// complex_functions
func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %0 = stablehlo.complex %arg0, %arg1 : tensor<2xcomplex<f32>>
  %1 = stablehlo.sqrt %0 : tensor<2xcomplex<f32>>
  %2 = stablehlo.imag %1 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %3 = stablehlo.complex %arg0, %arg1 : tensor<2xcomplex<f32>>
  %4 = stablehlo.log %3 : tensor<2xcomplex<f32>>
  %5 = stablehlo.imag %4 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %6 = stablehlo.complex %arg0, %arg1 : tensor<2xcomplex<f32>>
  %7 = stablehlo.tanh %6 : tensor<2xcomplex<f32>>
  %8 = stablehlo.imag %7 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %9 = stablehlo.complex %arg0, %arg1 : tensor<2xcomplex<f32>>
  %10 = stablehlo.real %9 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %11 = stablehlo.imag %9 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %12 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<2xf32>
  %13 = stablehlo.compare EQ, %10, %12, FLOAT : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %14 = stablehlo.sine %10 : tensor<2xf32>
  %15 = stablehlo.cosine %10 : tensor<2xf32>
  %16 = stablehlo.exponential_minus_one %11 : tensor<2xf32>
  %17 = stablehlo.negate %11 : tensor<2xf32>
  %18 = stablehlo.exponential_minus_one %17 : tensor<2xf32>
  %19 = stablehlo.subtract %16, %18 : tensor<2xf32>
  %cst_0 = stablehlo.constant dense<2.000000e+00> : tensor<f32>
  %20 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<2xf32>
  %21 = stablehlo.divide %19, %20 : tensor<2xf32>
  %22 = stablehlo.add %16, %18 : tensor<2xf32>
  %cst_1 = stablehlo.constant dense<2.000000e+00> : tensor<f32>
  %23 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<2xf32>
  %24 = stablehlo.add %22, %23 : tensor<2xf32>
  %cst_2 = stablehlo.constant dense<2.000000e+00> : tensor<f32>
  %25 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<2xf32>
  %26 = stablehlo.divide %24, %25 : tensor<2xf32>
  %27 = stablehlo.multiply %14, %26 : tensor<2xf32>
  %28 = stablehlo.multiply %15, %21 : tensor<2xf32>
  %cst_3 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %29 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<2xf32>
  %30 = stablehlo.complex %29, %28 : tensor<2xcomplex<f32>>
  %31 = stablehlo.complex %27, %28 : tensor<2xcomplex<f32>>
  %32 = stablehlo.select %13, %30, %31 : tensor<2xi1>, tensor<2xcomplex<f32>>
  %33 = stablehlo.imag %32 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %34 = stablehlo.complex %arg0, %arg1 : tensor<2xcomplex<f32>>
  %35 = chlo.asin %34 : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  %36 = stablehlo.imag %35 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %37 = stablehlo.complex %arg0, %arg1 : tensor<2xcomplex<f32>>
  %38 = stablehlo.power %37, %37 : tensor<2xcomplex<f32>>
  %39 = stablehlo.divide %38, %37 : tensor<2xcomplex<f32>>
  %40 = stablehlo.imag %39 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  return %2, %5, %8, %33, %36, %40 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}
//< -1.5 0.3
//< 0.5 -2.0
//> 1.2411968 -0.9280019
//> 2.819842 -1.4219064
//> 0.079324454 1.4230382
//> 0.03686082 -3.4648721
//> 1.069311 -1.451649
//> -0.03975615 -0.014275333

// -----

// three_fry
func.func @main(%arg0: tensor<4xui32>) -> (tensor<4xui32>, tensor<3x1x3xui32>, tensor<3x2xui8>, tensor<2xui64>) {
  %0 = stablehlo.reshape %arg0 : (tensor<4xui32>) -> tensor<2x2xui32>
  %1 = stablehlo.bitcast_convert %0 : (tensor<2x2xui32>) -> tensor<2xui64>
  %output_state, %output = stablehlo.rng_bit_generator %1, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x1x3xui32>)
  %2 = stablehlo.bitcast_convert %output_state : (tensor<2xui64>) -> tensor<2x2xui32>
  %3 = stablehlo.reshape %2 : (tensor<2x2xui32>) -> tensor<4xui32>
  %4 = stablehlo.reshape %arg0 : (tensor<4xui32>) -> tensor<2x2xui32>
  %5 = stablehlo.bitcast_convert %4 : (tensor<2x2xui32>) -> tensor<2xui64>
  %output_state_0, %output_1 = stablehlo.rng_bit_generator %5, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x2xui8>)
  %6 = stablehlo.bitcast_convert %output_state_0 : (tensor<2xui64>) -> tensor<2x2xui32>
  %7 = stablehlo.reshape %6 : (tensor<2x2xui32>) -> tensor<4xui32>
  %8 = stablehlo.reshape %arg0 : (tensor<4xui32>) -> tensor<2x2xui32>
  %9 = stablehlo.bitcast_convert %8 : (tensor<2x2xui32>) -> tensor<2xui64>
  %output_state_2, %output_3 = stablehlo.rng_bit_generator %9, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2xui64>)
  %10 = stablehlo.bitcast_convert %output_state_2 : (tensor<2xui64>) -> tensor<2x2xui32>
  %11 = stablehlo.reshape %10 : (tensor<2x2xui32>) -> tensor<4xui32>
  return %3, %output, %output_1, %output_3 : tensor<4xui32>, tensor<3x1x3xui32>, tensor<3x2xui8>, tensor<2xui64>
}
//< 1 2 4294967294 4294967295
//> 1 2 4 0
//> 4115258991 3850963268 629071667 2695274985 2619805951 2343584484 2271449651 2527474599 2392469163
//> 111 233 68 255 51 228
//> 11576117918417149551 11251980885262141764

// -----

// philox
func.func @main(%arg0: tensor<4xui32>) -> (tensor<4xui32>, tensor<9xui32>, tensor<3xui16>, tensor<3xui64>) {
  %0 = stablehlo.reshape %arg0 : (tensor<4xui32>) -> tensor<2x2xui32>
  %1 = stablehlo.bitcast_convert %0 : (tensor<2x2xui32>) -> tensor<2xui64>
  %output_state, %output = stablehlo.rng_bit_generator %1, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<9xui32>)
  %2 = stablehlo.bitcast_convert %output_state : (tensor<2xui64>) -> tensor<2x2xui32>
  %3 = stablehlo.reshape %2 : (tensor<2x2xui32>) -> tensor<4xui32>
  %4 = stablehlo.reshape %arg0 : (tensor<4xui32>) -> tensor<2x2xui32>
  %5 = stablehlo.bitcast_convert %4 : (tensor<2x2xui32>) -> tensor<2xui64>
  %output_state_0, %output_1 = stablehlo.rng_bit_generator %5, algorithm = DEFAULT : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui16>)
  %6 = stablehlo.bitcast_convert %output_state_0 : (tensor<2xui64>) -> tensor<2x2xui32>
  %7 = stablehlo.reshape %6 : (tensor<2x2xui32>) -> tensor<4xui32>
  %8 = stablehlo.reshape %arg0 : (tensor<4xui32>) -> tensor<2x2xui32>
  %9 = stablehlo.bitcast_convert %8 : (tensor<2x2xui32>) -> tensor<2xui64>
  %output_state_2, %output_3 = stablehlo.rng_bit_generator %9, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui64>)
  %10 = stablehlo.bitcast_convert %output_state_2 : (tensor<2xui64>) -> tensor<2x2xui32>
  %11 = stablehlo.reshape %10 : (tensor<2x2xui32>) -> tensor<4xui32>
  return %3, %output, %output_1, %output_3 : tensor<4xui32>, tensor<9xui32>, tensor<3xui16>, tensor<3xui64>
}
//< 1 2 4294967294 4294967295
//> 1 2 1 0
//> 2440199171 2734589407 1297845474 626431447 875035680 2457449792 952865925 536199321 67759320
//> 31747 34271 36066
//> 11744972073493232643 2690502579348802786 10554666489077038112

// -----

// negative_and_interior_padding
func.func @main(%arg0: tensor<2x3xf32>) -> (tensor<3x6xf32>) {
  %cst = stablehlo.constant dense<9.000000e+00> : tensor<f32>
  %0 = stablehlo.pad %arg0, %cst, low = [-1, 2], high = [1, -3], interior = [1, 2] : (tensor<2x3xf32>, tensor<f32>) -> tensor<3x6xf32>
  return %0 : tensor<3x6xf32>
}
//< -5.0 2.0 -2.0 5.0 1.0 -3.0
//> 9.0 9.0 9.0 9.0 9.0 9.0 9.0 9.0 5.0 9.0 9.0 1.0 9.0 9.0 9.0 9.0 9.0 9.0

// -----

// grouped_dilated_convolution
func.func @main(%arg0: tensor<1x4x5xf32>, %arg1: tensor<2x2x2xf32>) -> (tensor<4x1x2xf32>) {
  %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, f, 0]x[o, i, 0]->[0, b, f], window = {stride = [2], pad = [[2, -1]], lhs_dilate = [2], rhs_dilate = [3], reverse = [false]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<1x4x5xf32>, tensor<2x2x2xf32>) -> tensor<4x1x2xf32>
  return %0 : tensor<4x1x2xf32>
}
//< -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0 -4.0 3.0 -1.0 -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0 -4.0
//< -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0
//> 0.0 0.0 31.0 3.0 -18.0 -17.0 10.0 18.0

// -----

// batch_grouped_convolution
func.func @main(%arg0: tensor<4x3x1xf32>, %arg1: tensor<2x1x2xf32>) -> (tensor<2x2x2xf32>) {
  %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1], pad = [[0, 0]], lhs_dilate = [1], rhs_dilate = [1], reverse = [false]} {batch_group_count = 2 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<4x3x1xf32>, tensor<2x1x2xf32>) -> tensor<2x2x2xf32>
  return %0 : tensor<2x2x2xf32>
}
//< -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0 -4.0 3.0 -1.0 -5.0
//< -5.0 2.0 -2.0 5.0
//> 21.0 8.0 -6.0 -20.0 -27.0 1.0 1.0 -27.0

// -----

// product_over_two_axes
func.func @main(%arg0: tensor<2x2x3xf32>, %arg1: tensor<2x3x2x2xf32>) -> (tensor<2x2xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, batching_dims = [1] x [2], contracting_dims = [0, 2] x [3, 1], precision = [DEFAULT, DEFAULT] : (tensor<2x2x3xf32>, tensor<2x3x2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
//< -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0 -4.0 3.0 -1.0 -5.0
//< -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0 -4.0 3.0 -1.0 -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0 -4.0 3.0 -1.0 -5.0 2.0
//> 31.0 -26.0 37.0 37.0

// -----

// widening_product
func.func @main(%arg0: tensor<2x2xi8>) -> (tensor<2x2xi32>) {
  %0 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<2x2xi8>) -> tensor<2x2xi8>
  %1 = stablehlo.dot_general %arg0, %0, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x2xi8>, tensor<2x2xi8>) -> tensor<2x2xi32>
  return %1 : tensor<2x2xi32>
}
//< 127 -128 5 100
//> 32513 -12165 -12165 10025

// -----

// gather_clamps
func.func @main(%arg0: tensor<3x4xf32>, %arg1: tensor<3x2xi32>) -> (tensor<2x3xf32>) {
  %0 = "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1, 0], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 2, 1>}> : (tensor<3x4xf32>, tensor<3x2xi32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
//< -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0 -4.0 3.0 -1.0 -5.0
//< 9 0 -1 2 2 1
//> 5.0 1.0 4.0 0.0 -4.0 -1.0

// -----

// gather_with_batching
func.func @main(%arg0: tensor<3x2xf32>, %arg1: tensor<2x2x1xi32>) -> (tensor<2x2xf32>) {
  %0 = "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], operand_batching_dims = [1], start_indices_batching_dims = [1], start_index_map = [0], index_vector_dim = 2>, indices_are_sorted = false, slice_sizes = array<i64: 1, 1>}> : (tensor<3x2xf32>, tensor<2x2x1xi32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
//< -5.0 2.0 -2.0 5.0 1.0 -3.0
//< 2 0 1 1
//> 1.0 2.0 -2.0 5.0

// -----

// scatter_drops_whole_windows
func.func @main(%arg0: tensor<4xf32>, %arg1: tensor<4x1xi32>, %arg2: tensor<4x2xf32>) -> (tensor<4xf32>) {
  %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{indices_are_sorted = false, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = false}> ({
  ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
    %1 = stablehlo.add %arg3, %arg4 : tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<4xf32>, tensor<4x1xi32>, tensor<4x2xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
//< -5.0 2.0 -2.0 5.0
//< 3 1 -1 1
//< -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0
//> -5.0 4.0 3.0 5.0

// -----

// argmax_takes_the_first
func.func @main(%arg0: tensor<2x3xf32>) -> (tensor<2xi64>) {
  %0 = call @argmax(%arg0) : (tensor<2x3xf32>) -> tensor<2xi64>
  return %0 : tensor<2xi64>
}
func.func private @argmax(%arg0: tensor<2x3xf32>) -> tensor<2xi64> {
  %0 = stablehlo.iota dim = 1 : tensor<2x3xi64>
  %cst = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %c = stablehlo.constant dense<0> : tensor<i64>
  %1:2 = stablehlo.reduce(%arg0 init: %cst), (%0 init: %c) across dimensions = [1] : (tensor<2x3xf32>, tensor<2x3xi64>, tensor<f32>, tensor<i64>) -> (tensor<2xf32>, tensor<2xi64>)
   reducer(%arg1: tensor<f32>, %arg3: tensor<f32>) (%arg2: tensor<i64>, %arg4: tensor<i64>)  {
    %2 = stablehlo.compare GT, %arg1, %arg3, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %3 = stablehlo.compare NE, %arg1, %arg1, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %4 = stablehlo.or %2, %3 : tensor<i1>
    %5 = stablehlo.compare EQ, %arg1, %arg3, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %6 = stablehlo.compare LT, %arg2, %arg4, SIGNED : (tensor<i64>, tensor<i64>) -> tensor<i1>
    %7 = stablehlo.and %5, %6 : tensor<i1>
    %8 = stablehlo.or %4, %7 : tensor<i1>
    %9 = stablehlo.select %4, %arg1, %arg3 : tensor<i1>, tensor<f32>
    %10 = stablehlo.select %8, %arg2, %arg4 : tensor<i1>, tensor<i64>
    stablehlo.return %9, %10 : tensor<f32>, tensor<i64>
  }
  return %1#1 : tensor<2xi64>
}
//< 1.0 3.0 3.0 2.0 NaN 5.0
//> 1 1

// -----

// cumulative_sums
func.func @main(%arg0: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %0 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<f32>
  %1 = "stablehlo.reduce_window"(%arg0, %0) <{base_dilations = array<i64: 1, 1>, padding = dense<[[0, 0], [2, 0]]> : tensor<2x2xi64>, window_dilations = array<i64: 1, 1>, window_dimensions = array<i64: 1, 3>, window_strides = array<i64: 1, 1>}> ({
  ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):
    %4 = stablehlo.add %arg1, %arg2 : tensor<f32>
    stablehlo.return %4 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %cst_0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %2 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<f32>
  %3 = "stablehlo.reduce_window"(%arg0, %2) <{base_dilations = array<i64: 1, 1>, padding = dense<[[0, 1], [0, 0]]> : tensor<2x2xi64>, window_dilations = array<i64: 1, 1>, window_dimensions = array<i64: 2, 1>, window_strides = array<i64: 1, 1>}> ({
  ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):
    %4 = stablehlo.maximum %arg1, %arg2 : tensor<f32>
    stablehlo.return %4 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %1, %3 : tensor<2x3xf32>, tensor<2x3xf32>
}
//< -5.0 2.0 -2.0 5.0 1.0 -3.0
//> -5.0 -3.0 -5.0 5.0 6.0 3.0
//> 5.0 2.0 -2.0 5.0 1.0 -3.0

// -----

// dilated_window
func.func @main(%arg0: tensor<4xi32>) -> (tensor<4xi32>) {
  %c = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<i32>
  %1 = "stablehlo.reduce_window"(%arg0, %0) <{base_dilations = array<i64: 2>, padding = dense<[[1, 2]]> : tensor<1x2xi64>, window_dilations = array<i64: 3>, window_dimensions = array<i64: 2>, window_strides = array<i64: 2>}> ({
  ^bb0(%arg1: tensor<i32>, %arg2: tensor<i32>):
    %2 = stablehlo.add %arg1, %arg2 : tensor<i32>
    stablehlo.return %2 : tensor<i32>
  }) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %1 : tensor<4xi32>
}
//< 1 2 4 8
//> 2 4 8 0

// -----

// pool_gradient
func.func @main(%arg0: tensor<5xf32>, %arg1: tensor<3xf32>) -> (tensor<5xf32>) {
  %cst = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %0 = stablehlo.pad %arg0, %cst, low = [1], high = [1], interior = [0] : (tensor<5xf32>, tensor<f32>) -> tensor<7xf32>
  %cst_0 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %1 = "stablehlo.select_and_scatter"(%0, %arg1, %cst_0) <{padding = dense<0> : tensor<1x2xi64>, window_dimensions = array<i64: 3>, window_strides = array<i64: 2>}> ({
  ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
    %3 = stablehlo.compare GE, %arg2, %arg3, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %3 : tensor<i1>
  }, {
  ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
    %3 = stablehlo.add %arg2, %arg3 : tensor<f32>
    stablehlo.return %3 : tensor<f32>
  }) : (tensor<7xf32>, tensor<3xf32>, tensor<f32>) -> tensor<7xf32>
  %2 = stablehlo.slice %1 [1:6] : (tensor<7xf32>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}
//< 1.0 5.0 5.0 2.0 7.0
//< 1.0 10.0 100.0
//> 0.0 11.0 0.0 0.0 100.0

// -----

// stable_sort_and_top_k
func.func @main(%arg0: tensor<3x3xi32>, %arg1: tensor<3x3xf32>) -> (tensor<3x3xi32>, tensor<3x3xf32>, tensor<3x2xf32>, tensor<3x2xi32>) {
  %0:2 = "stablehlo.sort"(%arg0, %arg1) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%arg2: tensor<i32>, %arg3: tensor<i32>, %arg4: tensor<f32>, %arg5: tensor<f32>):
    %1 = stablehlo.compare LT, %arg2, %arg3, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  }) : (tensor<3x3xi32>, tensor<3x3xf32>) -> (tensor<3x3xi32>, tensor<3x3xf32>)
  %values, %indices = chlo.top_k(%arg1, k = 2) : tensor<3x3xf32> -> (tensor<3x2xf32>, tensor<3x2xi32>)
  return %0#0, %0#1, %values, %indices : tensor<3x3xi32>, tensor<3x3xf32>, tensor<3x2xf32>, tensor<3x2xi32>
}
//< 2 1 0 1 1 0 2 0 0
//< -2.0 0.0 -1.0 1.0 0.0 -1.0 1.0 0.0 -1.0
//> 1 0 0 2 1 0 2 1 0
//> 1.0 0.0 -1.0 -2.0 0.0 -1.0 1.0 0.0 -1.0
//> 0.0 -1.0 1.0 0.0 1.0 0.0
//> 1 2 0 1 0 1

// -----

// real_fourier
func.func @main(%arg0: tensor<2x5xf32>) -> (tensor<2x3xf32>, tensor<2x4xf32>) {
  %0 = call @fft(%arg0) : (tensor<2x5xf32>) -> tensor<2x3xcomplex<f32>>
  %1 = stablehlo.real %0 : (tensor<2x3xcomplex<f32>>) -> tensor<2x3xf32>
  %2 = stablehlo.imag %0 : (tensor<2x3xcomplex<f32>>) -> tensor<2x3xf32>
  %3 = stablehlo.abs %1 : tensor<2x3xf32>
  %4 = stablehlo.abs %2 : tensor<2x3xf32>
  %5 = stablehlo.maximum %3, %4 : tensor<2x3xf32>
  %cst = stablehlo.constant dense<9.22337203E+18> : tensor<f32>
  %6 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<2x3xf32>
  %7 = stablehlo.compare GE, %5, %6, FLOAT : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %cst_0 = stablehlo.constant dense<2.44140625E-4> : tensor<f32>
  %8 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<2x3xf32>
  %9 = stablehlo.compare LE, %5, %8, FLOAT : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %cst_1 = stablehlo.constant dense<2.64697796E-23> : tensor<f32>
  %10 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<2x3xf32>
  %cst_2 = stablehlo.constant dense<3.77789319E+22> : tensor<f32>
  %11 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<2x3xf32>
  %cst_3 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
  %12 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<2x3xf32>
  %13 = stablehlo.select %9, %10, %12 : tensor<2x3xi1>, tensor<2x3xf32>
  %14 = stablehlo.select %7, %11, %13 : tensor<2x3xi1>, tensor<2x3xf32>
  %15 = stablehlo.select %9, %11, %12 : tensor<2x3xi1>, tensor<2x3xf32>
  %16 = stablehlo.select %7, %10, %15 : tensor<2x3xi1>, tensor<2x3xf32>
  %17 = stablehlo.multiply %1, %16 : tensor<2x3xf32>
  %18 = stablehlo.multiply %2, %16 : tensor<2x3xf32>
  %19 = chlo.square %17 : tensor<2x3xf32> -> tensor<2x3xf32>
  %20 = chlo.square %18 : tensor<2x3xf32> -> tensor<2x3xf32>
  %21 = stablehlo.add %19, %20 : tensor<2x3xf32>
  %22 = stablehlo.sqrt %21 : tensor<2x3xf32>
  %23 = stablehlo.multiply %22, %14 : tensor<2x3xf32>
  %24 = stablehlo.divide %17, %22 : tensor<2x3xf32>
  %25 = stablehlo.divide %18, %22 : tensor<2x3xf32>
  %cst_4 = stablehlo.constant dense<0x7F800000> : tensor<f32>
  %26 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<2x3xf32>
  %27 = stablehlo.compare EQ, %3, %26, FLOAT : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %28 = stablehlo.compare EQ, %4, %26, FLOAT : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %29 = stablehlo.or %27, %28 : tensor<2x3xi1>
  %30 = stablehlo.select %29, %26, %23 : tensor<2x3xi1>, tensor<2x3xf32>
  %31 = stablehlo.compare LT, %4, %26, FLOAT : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %32 = stablehlo.and %27, %31 : tensor<2x3xi1>
  %33 = stablehlo.sign %17 : tensor<2x3xf32>
  %34 = stablehlo.select %32, %33, %24 : tensor<2x3xi1>, tensor<2x3xf32>
  %35 = stablehlo.compare LT, %3, %26, FLOAT : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %36 = stablehlo.and %28, %35 : tensor<2x3xi1>
  %37 = stablehlo.sign %18 : tensor<2x3xf32>
  %38 = stablehlo.select %36, %37, %25 : tensor<2x3xi1>, tensor<2x3xf32>
  %39 = call @fft_0(%arg0) : (tensor<2x5xf32>) -> tensor<2x3xcomplex<f32>>
  %c = stablehlo.constant dense<0> : tensor<i64>
  %40 = call @_pad(%39, %c) : (tensor<2x3xcomplex<f32>>, tensor<i64>) -> tensor<2x3xcomplex<f32>>
  %41 = call @fft_1(%40) : (tensor<2x3xcomplex<f32>>) -> tensor<2x4xf32>
  return %30, %41 : tensor<2x3xf32>, tensor<2x4xf32>
}
func.func private @fft(%arg0: tensor<2x5xf32>) -> tensor<2x3xcomplex<f32>> {
  %0 = stablehlo.fft %arg0, type = RFFT, length = [2, 5] : (tensor<2x5xf32>) -> tensor<2x3xcomplex<f32>>
  return %0 : tensor<2x3xcomplex<f32>>
}
func.func private @fft_0(%arg0: tensor<2x5xf32>) -> tensor<2x3xcomplex<f32>> {
  %0 = stablehlo.fft %arg0, type = RFFT, length = [5] : (tensor<2x5xf32>) -> tensor<2x3xcomplex<f32>>
  return %0 : tensor<2x3xcomplex<f32>>
}
func.func private @_pad(%arg0: tensor<2x3xcomplex<f32>>, %arg1: tensor<i64>) -> tensor<2x3xcomplex<f32>> {
  %0 = stablehlo.convert %arg1 : (tensor<i64>) -> tensor<complex<f32>>
  %1 = stablehlo.pad %arg0, %0, low = [0, 0], high = [0, 0], interior = [0, 0] : (tensor<2x3xcomplex<f32>>, tensor<complex<f32>>) -> tensor<2x3xcomplex<f32>>
  return %1 : tensor<2x3xcomplex<f32>>
}
func.func private @fft_1(%arg0: tensor<2x3xcomplex<f32>>) -> tensor<2x4xf32> {
  %0 = stablehlo.fft %arg0, type = IRFFT, length = [4] : (tensor<2x3xcomplex<f32>>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}
//< -5.0 2.0 -2.0 5.0 1.0 -3.0 4.0 0.0 -4.0 3.0
//> 1.0 4.10316 16.886803 1.0 11.0 11.000001
//> -4.625 0.2932799 1.875 3.45672 -1.2752032 4.1258955 -3.6743903 0.82369804

// -----

// loop_and_branch
func.func @main(%arg0: tensor<i32>, %arg1: tensor<2xf32>) -> (tensor<2xf32>) {
  %c = stablehlo.constant dense<0> : tensor<i32>
  %0:4 = stablehlo.while(%iterArg = %arg1, %iterArg_0 = %c, %iterArg_1 = %arg0, %iterArg_2 = %arg1) : tensor<2xf32>, tensor<i32>, tensor<i32>, tensor<2xf32>
  cond {
    %1 = stablehlo.compare LT, %iterArg_0, %iterArg_1, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  } do {
    %c_3 = stablehlo.constant dense<1> : tensor<i32>
    %1 = stablehlo.add %iterArg_0, %c_3 : tensor<i32>
    %c_4 = stablehlo.constant dense<1> : tensor<i32>
    %2 = stablehlo.subtract %iterArg_0, %c_4 : tensor<i32>
    %c_5 = stablehlo.constant dense<0> : tensor<i32>
    %c_6 = stablehlo.constant dense<1> : tensor<i32>
    %3 = stablehlo.clamp %c_5, %2, %c_6 : tensor<i32>
    %4 = "stablehlo.case"(%3) ({
      %5 = stablehlo.add %iterArg_2, %iterArg : tensor<2xf32>
      stablehlo.return %5 : tensor<2xf32>
    }, {
      %5 = stablehlo.multiply %iterArg_2, %iterArg : tensor<2xf32>
      stablehlo.return %5 : tensor<2xf32>
    }) : (tensor<i32>) -> tensor<2xf32>
    stablehlo.return %iterArg, %1, %iterArg_1, %4 : tensor<2xf32>, tensor<i32>, tensor<i32>, tensor<2xf32>
  }
  return %0#3 : tensor<2xf32>
}
//< 4
//< 2.0 -1.0
//> 24.0 -3.0
