// rule: merge_slices

func.func @strided(%x: tensor<20xf32>) -> tensor<3xf32> {
  %a = stablehlo.slice %x [1:20:2] : (tensor<20xf32>) -> tensor<10xf32>
  %y = stablehlo.slice %a [2:9:3] : (tensor<10xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//> - %1 = stablehlo.slice %0 {start_indices = [1], limit_indices = [20], strides = [2]} : tensor<10xf32>
//> - %2 = stablehlo.slice %1 {start_indices = [2], limit_indices = [9], strides = [3]} : tensor<3xf32>
//> + %2 = stablehlo.slice %0 {start_indices = [5], limit_indices = [18], strides = [6]} : tensor<3xf32>
