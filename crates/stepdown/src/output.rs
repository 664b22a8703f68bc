//! Where a `.tflite` goes, and the streaming of its weights.

use std::io::{self, Write};
use std::sync::Arc;
use stepdown_eval::load;
use stepdown_ir::{Elem, Recipe, Result, Source, Tensor, Weight};
use stepdown_tflite::Layout;

pub trait Output: Write {
    /// What has been written. The check evaluates it, so that the writer is checked too.
    fn read_back(&mut self) -> Result<Arc<dyn Source>>;

    /// A hint that this many bytes are about to be written.
    fn reserve(&mut self, _bytes: u64) {}
}

#[derive(Default)]
pub struct MemoryOutput(Arc<Vec<u8>>);

impl MemoryOutput {
    pub fn into_bytes(self) -> Vec<u8> {
        Arc::unwrap_or_clone(self.0)
    }
}

impl Write for MemoryOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Arc::make_mut(&mut self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output for MemoryOutput {
    fn read_back(&mut self) -> Result<Arc<dyn Source>> {
        Ok(self.0.clone())
    }
}

/// Long enough to amortise a read in a browser; natively, short enough to stay in the cache.
const CHUNK: u64 = if cfg!(target_family = "wasm") { 1 << 23 } else { 1 << 18 };

/// Whether its bytes are in a file already, and need never be in memory whole.
fn is_copied(weight: &Weight) -> bool {
    matches!(weight.recipe(), Recipe::Range { .. }) && weight.elem() != Elem::Bool
}

/// Whether it is worth handing to another thread, and small enough for several to be in memory at once.
fn is_heavy(weight: &Weight) -> bool {
    !is_copied(weight) && (1 << 16..=1 << 26).contains(&largest_part(weight))
}

/// The most bytes of any tensor on the way to it: a small bias may follow from a large matrix.
fn largest_part(weight: &Weight) -> u64 {
    let inputs = if let Recipe::Derived { inputs, .. } = weight.recipe() { &inputs[..] } else { &[] };
    inputs.iter().map(largest_part).fold(weight.byte_size(), u64::max)
}

/// `progress` is told the share of the bytes that are written.
pub fn stream(layout: &Layout, out: &mut dyn Write, progress: &mut dyn FnMut(f32)) -> Result<()> {
    let heavy: Vec<&Weight> = layout.weights().filter(|weight| is_heavy(weight)).collect();
    let (mut buffer, mut done) = (Vec::new(), 0);
    let total: u64 = layout.weights().map(Weight::byte_size).sum();
    with_loads(&heavy, |next_heavy| {
        layout.write(out, &mut |weight, out| {
            match weight.recipe() {
                Recipe::Range { source, offset, encoding } if is_copied(weight) => {
                    for start in (0..weight.byte_size()).step_by(CHUNK as usize) {
                        buffer.resize(CHUNK.min(weight.byte_size() - start) as usize, 0);
                        encoding.read(&**source, *offset, start, &mut buffer)?;
                        out.write_all(&buffer)?;
                    }
                }
                _ if is_heavy(weight) => out.write_all(next_heavy()?.bytes())?,
                _ => out.write_all(load(weight)?.bytes())?,
            }
            done += weight.byte_size();
            progress(done as f32 / total.max(1) as f32);
            Ok(())
        })
    })?;
    Ok(out.flush()?)
}

/// Gives `consume` a function that yields the data of `weights`, in order.
#[cfg(target_family = "wasm")]
fn with_loads(
    weights: &[&Weight],
    consume: impl FnOnce(&mut dyn FnMut() -> Result<Tensor>) -> Result<()>,
) -> Result<()> {
    let mut weights = weights.iter();
    consume(&mut || load(weights.next().expect("each weight is asked for once")))
}

/// Gives `consume` a function that yields the data of `weights`, in order. Other threads work ahead.
#[cfg(not(target_family = "wasm"))]
fn with_loads(
    weights: &[&Weight],
    consume: impl FnOnce(&mut dyn FnMut() -> Result<Tensor>) -> Result<()>,
) -> Result<()> {
    use std::{sync::mpsc, thread};
    /// More would only wait for the writer, each holding a weight.
    const MAX_THREADS: usize = 4;
    let count = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS).min(weights.len());
    thread::scope(|scope| {
        let spawn = |first: usize| {
            let (sender, receiver) = mpsc::sync_channel(0);
            scope.spawn(move || {
                weights[first..].iter().step_by(count).try_for_each(|weight| sender.send(load(weight)).ok())
            });
            receiver
        };
        let receivers: Vec<_> = (0..count).map(spawn).collect();
        let mut turns = receivers.iter().cycle();
        consume(&mut || turns.next().and_then(|turn| turn.recv().ok()).expect("each weight is sent once"))
    })
}
