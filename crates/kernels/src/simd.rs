//! Choosing vector instructions at run time.

use rten_simd::{Isa, SimdOp};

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
