//! The writer. The FlatBuffer holds the graph alone; the weights follow it, one at a time.

mod arena;
mod encode;
mod file;
mod flatten;
mod operator;

use crate::schema::DEFAULT_SIGNATURE;
use crate::{archive, carried};
use file::Stored;
use rustc_hash::FxHashSet;
use std::io::Write;
use std::sync::Arc;
use stepdown_ir::{Error, Function, Result, Sorting, Tensor, View, Weight};

const ALIGNMENT: u64 = 16;
/// XNNPACK may read this far past the last weight.
const SLACK: usize = 16;

/// Streams the entry functions of `view`, which hold only `tfl.*` ops and constants. Gives the size.
pub fn write(view: View, load: &dyn Fn(&Weight) -> Result<Tensor>, out: &mut dyn Write) -> Result<u64> {
    let layout = Layout::of(view)?;
    layout.write(out, &mut |weight, out| Ok(out.write_all(load(weight)?.bytes())?))?;
    Ok(layout.size())
}

/// `main`, or the only entry function, is `serving_default`. A `.tflite` keeps its own keys.
pub fn signature_key<'g>(view: View<'g>, function: &'g Function) -> &'g str {
    let entries = carried::dict(&view.graph().attrs, carried::ENTRIES);
    if let Some(key) =
        entries.and_then(|entries| carried::dict(entries, &function.name)?.get("signature")?.as_str())
    {
        return key;
    }
    let is_default = &*function.name == "main" || view.entries().len() == 1;
    if is_default { DEFAULT_SIGNATURE } else { &function.name }
}

/// The distinct names that a function's inputs or outputs get. One without a name is `{role}_{position}`.
pub fn port_names(role: &str, given: &[Option<Arc<str>>]) -> Vec<String> {
    let mut reserved: FxHashSet<&str> = given.iter().flatten().map(|name| &**name).collect();
    let taken = reserved.clone();
    let name = |(position, name): (usize, &Option<Arc<str>>)| match name {
        Some(name) if reserved.remove(&**name) => name.to_string(),
        _ => {
            let mut name = format!("{role}_{position}");
            while taken.contains(&*name) {
                name.push('_');
            }
            name
        }
    };
    given.iter().enumerate().map(name).collect()
}

/// A file, complete but for the data of its weights.
pub struct Layout {
    head: Vec<u8>,
    /// Each with the offset of its data, in the order of the file.
    weights: Vec<(u64, Stored)>,
    /// What follows the weights.
    tail: Vec<u8>,
}

/// Writes the bytes of one weight.
type Fill<'a> = dyn FnMut(&Weight, &mut dyn Write) -> Result<()> + 'a;

impl Layout {
    pub fn of(view: View) -> Result<Layout> {
        /// What a FlatBuffer's own offsets can span.
        const REACH: u64 = i32::MAX as u64;
        let model = flatten::model(view)?;
        let mut layout = Layout::with_offsets(&model, false)?;
        if layout.size() > REACH {
            layout = Layout::with_offsets(&model, true)?;
        }
        if let Ok(files) = view.graph().attrs.read::<Weight>(carried::ARCHIVE) {
            let mut bytes = files.read()?.bytes().to_vec();
            // Readers also find an archive whose offsets count from its own start.
            archive::move_to(
                &mut bytes,
                u32::try_from(layout.size()).ok().filter(|&at| at < 3 << 30).unwrap_or(0),
            );
            layout.tail.extend(bytes);
        }
        Ok(layout)
    }

    /// If `is_far`, buffers give their place in the file as a number instead of pointing there.
    fn with_offsets(model: &file::Model, is_far: bool) -> Result<Layout> {
        let (mut head, fields) = encode::model(model, is_far)?;
        let mut weights: Vec<_> = fields.into_iter().zip(&model.weights).collect();
        // The small ones stay together, where a reader gets them in one piece with the graph.
        weights.order_by_key(|(_, weight)| weight.size() > stepdown_ir::INLINE_BYTES);
        let mut end = head.len() as u64;
        let place = |(field, weight): (usize, &Stored)| {
            // A vector's length comes just before its data.
            let offset = (end + 4).next_multiple_of(ALIGNMENT);
            end = offset + weight.size();
            match is_far {
                true => head[field..field + 8].copy_from_slice(&offset.to_le_bytes()),
                false => head[field..field + 4]
                    .copy_from_slice(&((offset - 4 - field as u64) as u32).to_le_bytes()),
            }
            (offset, weight.clone())
        };
        let weights = weights.into_iter().map(place).collect();
        Ok(Layout { head, weights, tail: vec![0; SLACK] })
    }

    pub fn size(&self) -> u64 {
        self.weights.last().map_or(self.head.len() as u64, |(offset, last)| offset + last.size())
            + self.tail.len() as u64
    }

    /// In the order in which [`Layout::write`] asks for them.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = &Weight> {
        self.weights.iter().map(|(_, stored)| &stored.weight)
    }

    pub fn write(&self, out: &mut dyn Write, fill: &mut Fill) -> Result<()> {
        let mut out = Counted { out, written: 0 };
        out.write_all(&self.head)?;
        for (offset, stored) in &self.weights {
            let weight = &stored.weight;
            let mut prefix = vec![0; (offset - 4 - out.written) as usize];
            prefix.extend((stored.size() as u32).to_le_bytes());
            out.write_all(&prefix)?;
            if stored.bits < 8 {
                let mut packer = Packer { out: &mut out, bits: stored.bits as usize, waiting: Vec::new() };
                fill(weight, &mut packer)?;
                packer.emit(packer.waiting.len())?;
            } else {
                fill(weight, &mut out)?;
            }
            if out.written != offset + stored.size() {
                return Err(Error::internal(format!("a {} weight came out in another size", weight.ty())));
            }
        }
        Ok(out.write_all(&self.tail)?)
    }
}

struct Counted<'a> {
    out: &'a mut dyn Write,
    written: u64,
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.out.write(bytes).inspect(|&length| self.written += length as u64)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.out.flush()
    }
}

/// Takes a value per byte, and writes as many to a byte as fit, the first in the lowest bits.
struct Packer<'a> {
    out: &'a mut dyn Write,
    bits: usize,
    /// Values that do not fill a byte yet.
    waiting: Vec<u8>,
}

impl Packer<'_> {
    fn emit(&mut self, count: usize) -> std::io::Result<()> {
        let (bits, mask) = (self.bits, (1 << self.bits) - 1);
        let pack = |values: &[u8]| values.iter().rfold(0, |byte, value| byte << bits | value & mask);
        let packed: Vec<u8> = self.waiting[..count].chunks(8 / bits).map(pack).collect();
        self.waiting.drain(..count);
        self.out.write_all(&packed)
    }
}

impl Write for Packer<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let taken = bytes.len().min(1 << 20);
        self.waiting.extend(&bytes[..taken]);
        self.emit(self.waiting.len() - self.waiting.len() % (8 / self.bits)).map(|()| taken)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn far_offsets_give_the_same_weights() {
        let text = "func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
            %c = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
            %y = tfl.add %x, %c : tensor<3xf32>
            return %y : tensor<3xf32>
        }";
        let graph = stepdown_mlir::read_text(text).unwrap();
        let layout = Layout::with_offsets(&flatten::model(graph.head()).unwrap(), true).unwrap();
        let mut bytes = Vec::new();
        layout.write(&mut bytes, &mut |weight, out| Ok(out.write_all(weight.read()?.bytes())?)).unwrap();
        let read = crate::read(Arc::new(bytes)).unwrap();
        assert!(stepdown_mlir::print(read.head(), &Default::default()).contains("dense<[1.0, 2.0, 3.0]>"));
    }
}
