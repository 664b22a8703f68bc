"""LiteRT's memory planner must not overwrite a tensor that is still needed."""

import numpy as np
import pytest
from harness import ELEMENTS, KERNELS, convert, difference, run_litert


@pytest.mark.parametrize("element", ["i32", "f32"])
@pytest.mark.parametrize("kernels", KERNELS)
def test_a_tensor_outlives_work_on_its_reshape(tmp_path, element, kernels):
    whole, flat = f"tensor<2x3x{element}>", f"tensor<6x{element}>"
    text = f"""func.func @main(%x: {whole}, %k: {flat}) -> {whole} {{
      %flat = stablehlo.constant dense<6> : tensor<1xi32>
      %back = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
      %r = tfl.neg %x : {whole}
      %y = tfl.mul %r, %x : {whole}
      %z = tfl.reshape %y, %flat : {flat}
      %w = tfl.add %z, %k : {flat}
      %v = tfl.reshape %w, %back : {whole}
      %o = tfl.sub %v, %y : {whole}
      return %o : {whole}
    }}"""
    k = np.arange(1, 7).astype(ELEMENTS[element])
    assert difference(run_litert(convert(tmp_path, text), [k.reshape(2, 3), k], kernels), [k.reshape(2, 3)]) == ""
