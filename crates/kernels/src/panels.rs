//! The packed blocks of a right matrix. Those of a weight that is used again and again are kept.

use crate::Array;
use crate::layout::Layout;
use std::sync::{Arc, Mutex};

/// The most floats in a cache line.
pub(crate) const LINE: usize = 16;

/// Blocks in the order in which a kernel asks for them.
#[derive(Debug, Default)]
pub(crate) struct Panels {
    blocks: Vec<Vec<f32>>,
    next: usize,
    /// Otherwise one block is overwritten again and again.
    keeps: bool,
}

/// What a weight has been packed into: for each view of it, and each way to multiply by that.
pub(crate) type Memo = Arc<Mutex<Vec<(Layout, Use, Panels)>>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Use {
    /// With its numbers of batch and summed axes.
    Product([usize; 2]),
    /// With its number of groups.
    Filter(usize),
    Winograd,
}

impl Panels {
    /// The next block, aligned, and whether it is packed already.
    pub fn next(&mut self, length: usize) -> (&mut [f32], bool) {
        let index = if self.keeps { self.next } else { 0 };
        let is_packed = self.keeps && index < self.blocks.len();
        self.blocks.resize_with(self.blocks.len().max(index + 1), Vec::new);
        self.next += 1;
        let block = &mut self.blocks[index];
        block.resize(block.len().max(length + LINE), 0.0);
        let aligned = block.as_ptr().align_offset(4 * LINE).min(LINE);
        (&mut block[aligned..], is_packed)
    }

    /// Starts over. Gives whether the blocks are then packed already.
    pub fn rewind(&mut self) -> bool {
        self.next = 0;
        self.keeps && !self.blocks.is_empty()
    }
}

impl Array {
    /// Makes it keep what products pack it into, which takes up to twice its own memory again.
    pub fn remembering(self) -> Array {
        Array { memo: Some(Memo::default()), ..self }
    }

    pub(crate) fn with_panels<T>(self, usage: Use, kernel: impl FnOnce(Array, &mut Panels) -> T) -> T {
        // Each piece of a weight that a loop slices would take its own place.
        const MOST_USES: usize = 4;
        let memo = self.memo.clone();
        let Some(mut kept) = memo.as_ref().and_then(|memo| memo.try_lock().ok()) else {
            return kernel(self, &mut Panels::default());
        };
        let index =
            kept.iter().position(|own| (&own.0, own.1) == (&self.layout, usage)).unwrap_or(kept.len());
        if index == kept.len() {
            if index == MOST_USES || self.count() > self.buffer.len() {
                return kernel(self, &mut Panels::default());
            }
            kept.push((self.layout.clone(), usage, Panels { keeps: true, ..Panels::default() }));
        }
        kept[index].2.rewind();
        kernel(self, &mut kept[index].2)
    }
}
