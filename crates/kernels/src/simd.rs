//! Choosing vector instructions at run time, and the operations on vectors that the library lacks.

use crate::elementwise::limited;
use crate::panels::LINE;
use rten_simd::ops::BitOps;
use rten_simd::{Isa, Simd, SimdOp};

/// Compiles `body` once per instruction set, so that its loops vectorize, and runs the best.
/// The closure must be `#[inline(always)]`. Its results do not depend on the choice.
#[inline(always)]
pub fn vectorized<R>(body: impl FnOnce() -> R) -> R {
    struct Body<F>(F);

    impl<R, F: FnOnce() -> R> SimdOp for Body<F> {
        type Output = R;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> R {
            self.0()
        }
    }

    Body(body).dispatch()
}

/// Up to one vector of `values`.
#[inline(always)]
pub(crate) fn load<I: Isa>(isa: I, values: &[f32]) -> I::F32 {
    let ops = isa.f32();
    if values.len() >= ops.len() { ops.load(values) } else { ops.load_pad(values).0 }
}

/// Stores as much of `vector` as fits.
#[inline(always)]
pub(crate) fn store<I: Isa>(isa: I, vector: I::F32, values: &mut [f32]) {
    let ops = isa.f32();
    if values.len() >= ops.len() {
        ops.store(vector, values);
    } else {
        let mut whole = [0.0; LINE];
        ops.store(vector, &mut whole);
        values.copy_from_slice(&whole[..values.len()]);
    }
}

/// Written lane by lane, this compiles to two instructions. The library's selects take six in a browser.
#[inline(always)]
pub(crate) fn limit<I: Isa>(isa: I, vector: I::F32, limits: Option<(f32, f32)>) -> I::F32 {
    let Some((low, high)) = limits else { return vector };
    let mut lanes = vector.to_array();
    for lane in 0..isa.f32().len() {
        lanes[lane] = limited(lanes[lane], low, high);
    }
    isa.f32().load(lanes.as_ref())
}

/// Takes each lane as two i16, and adds their products.
#[inline(always)]
#[allow(unsafe_code, reason = "the library has no such operation")]
pub(crate) fn pair_products<I: Isa>(_: I, a: I::F32, b: I::F32) -> I::I32 {
    use std::mem::transmute_copy as cast;
    // SAFETY: each cast is between vectors of one size, and the width of `I` shows what the processor has.
    unsafe {
        match size_of::<I::F32>() {
            #[cfg(target_arch = "x86_64")]
            64 => cast(&std::arch::x86_64::_mm512_madd_epi16(cast(&a), cast(&b))),
            #[cfg(target_arch = "x86_64")]
            32 => cast(&std::arch::x86_64::_mm256_madd_epi16(cast(&a), cast(&b))),
            16 => cast(&wide::i16x8::dot(cast(&a), cast(&b))),
            _ => unreachable!("no other vectors are dispatched to"),
        }
    }
}
