//! Ops between real numbers and a grid of them.
//!
//! Rules never see a quantized type. Inside a function, a quantized model is a float one in which
//! `layer.fake_quantize` marks each rounding, until the last stage makes integer operators of that.

use crate::{Elem, Quant};

keywords! {
    GridKind {
        /// From f32 to plain integers.
        Quantize = "layer.quantize",
        /// From plain integers to f32.
        Dequantize = "layer.dequantize",
        /// One after the other.
        FakeQuantize = "layer.fake_quantize",
    }

    UniformKind {
        Quantize = "stablehlo.uniform_quantize",
        Dequantize = "stablehlo.uniform_dequantize",
    }
}

ops! {
    /// With one scale it is elementwise.
    Grid[GridKind] (input) { grid: Quant };
    /// Takes its parameters from the types.
    Uniform[UniformKind] (input);
}

impl Grid {
    pub fn result_elem(&self) -> Elem {
        if self.kind == GridKind::Quantize { self.grid.storage.elem } else { Elem::F32 }
    }
}
