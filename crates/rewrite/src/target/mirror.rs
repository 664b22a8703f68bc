//! MIRROR_PAD where a runtime is slow at it, or lacks it.

use crate::layout::passage::mirror_amounts;
use crate::layout::shuffle::typical_count;
use crate::prelude::*;

pub const CPU_RULES: &[Rule] = &[rule!(
    gather_large_mirror_pad,
    Exact,
    "On a CPU, a GATHER for each axis mirrors a large tensor many times faster than MIRROR_PAD."
)];

pub const GPU_RULES: &[Rule] = &[rule!(
    gather_symmetric_pad,
    Exact,
    "The GPU cannot repeat an edge as it mirrors, so that is a GATHER."
)];

/// MIRROR_PAD works out the place of every element anew. Up to this many, that takes only microseconds.
const FEW_ELEMENTS: u64 = 4096;

fn gathered(pad: Node<lite::MirrorPad>) -> Outcome {
    let (edit, skipped) = (Edit::at(pad), i64::from(pad.mode == lite::MirrorMode::Reflect));
    let mut x = edit.of(pad.input());
    for (axis, [low, high]) in mirror_amounts(pad.untyped()).matched()?.into_iter().enumerate() {
        if low != 0 || high != 0 {
            let size = x.dim(axis).constant().matched()?;
            let (before, after) = (skipped..skipped + low, size - skipped - high..size - skipped);
            x = x.take(axis, edit.sizes(before.rev().chain(0..size).chain(after.rev())));
        }
    }
    edit.replace(x)
}

fn gather_large_mirror_pad(_: View, pad: Node<lite::MirrorPad>) -> Outcome {
    (typical_count(pad.ty().dims()) > FEW_ELEMENTS).matched()?;
    gathered(pad)
}

fn gather_symmetric_pad(_: View, pad: Node<lite::MirrorPad>) -> Outcome {
    (pad.mode == lite::MirrorMode::Symmetric).matched()?;
    gathered(pad)
}
