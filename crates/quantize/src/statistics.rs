//! Calibration: what each float tensor held over the samples.

use crate::Samples;
use crate::crew::Crew;
use crate::measure::{Held, Known};
use crate::units::is_float;
use rustc_hash::FxHashMap;
use stepdown_ir::{Result, Value, View};
use stepdown_kernels::{Array, vectorized};

/// Bins follow the bits of a float, 32 to an octave, so one pass serves any range.
const OCTAVES: usize = 80;
const BINS: usize = OCTAVES * 32;
/// The first bin starts at 2^-40.
const FIRST: u32 = (127 - 40) << 5;
/// Of a larger tensor, a part goes into the histogram.
const MOST_COUNTED: usize = 1 << 17;
/// A longer last axis is hardly one of channels.
const MOST_CHANNELS: usize = 1 << 16;

#[derive(Clone, Default)]
pub struct Seen {
    /// The least and greatest value of each run.
    pub extremes: Vec<(f32, f32)>,
    /// Counts of negative and of positive numbers, by size. Zero is exact on every grid, and is left out.
    counts: [Vec<f32>; 2],
    /// Along the last axis. Empty if that changes its size.
    pub channels: Channels,
}

#[derive(Clone, Default)]
pub struct Channels {
    pub lows: Vec<f32>,
    pub highs: Vec<f32>,
    sums: Vec<f32>,
    squares: Vec<f32>,
    rows: usize,
}

pub type Statistics = FxHashMap<Value, Seen>;

impl Channels {
    pub fn new(count: usize) -> Channels {
        let zeros = || vec![0.0; count];
        Channels { lows: zeros(), highs: zeros(), sums: zeros(), squares: zeros(), rows: 0 }
    }

    pub fn add(&mut self, values: &[f32]) {
        let Channels { lows, highs, sums, squares, rows } = self;
        *rows += values.len() / lows.len();
        vectorized(
            #[inline(always)]
            || {
                for row in values.chunks_exact(lows.len()) {
                    let totals = sums.iter_mut().zip(squares.iter_mut());
                    for (((low, high), (sum, square)), &x) in
                        lows.iter_mut().zip(highs.iter_mut()).zip(totals).zip(row)
                    {
                        (*low, *high) = (if x < *low { x } else { *low }, if x > *high { x } else { *high });
                        (*sum, *square) = (*sum + x, *square + x * x);
                    }
                }
            },
        );
    }

    fn merge(&mut self, other: Channels) {
        if self.lows.len() != other.lows.len() {
            return *self = Channels::default();
        }
        let each = |own: &mut [f32], other: Vec<f32>, combine: fn(f32, f32) -> f32| {
            own.iter_mut().zip(other).for_each(|(own, other)| *own = combine(*own, other));
        };
        each(&mut self.lows, other.lows, f32::min);
        each(&mut self.highs, other.highs, f32::max);
        each(&mut self.sums, other.sums, |a, b| a + b);
        each(&mut self.squares, other.squares, |a, b| a + b);
        self.rows += other.rows;
    }

    pub fn means(&self) -> impl ExactSizeIterator<Item = f32> {
        self.sums.iter().map(|sum| sum / self.rows as f32)
    }

    /// The mean square of each channel.
    pub fn powers(&self) -> impl ExactSizeIterator<Item = f32> {
        self.squares.iter().map(|sum| sum / self.rows as f32)
    }
}

impl Seen {
    fn add(&mut self, array: Array) {
        let tensor = array.dense();
        let (values, channels) = (tensor.data::<f32>(), tensor.shape().last().copied().unwrap_or(1));
        if values.is_empty() {
            return;
        }
        if self.extremes.is_empty() {
            self.counts = [vec![0.0; BINS], vec![0.0; BINS]];
            self.channels =
                if channels <= MOST_CHANNELS { Channels::new(channels) } else { Channels::default() };
        }
        if self.channels.lows.len() == channels {
            self.channels.add(values);
        } else {
            self.channels = Channels::default();
        }
        self.extremes.push(stepdown_kernels::extremes(values));
        // A stride that shares no factor with the channels meets them all.
        let stride =
            (values.len().div_ceil(MOST_COUNTED)..).find(|&stride| is_coprime(stride, channels)).unwrap_or(1);
        for value in values.iter().step_by(stride) {
            let bin = ((value.to_bits() << 1 >> 19).saturating_sub(FIRST) as usize).min(BINS - 1);
            // After a ReLU, a branch on zero would be guessed wrong half the time.
            self.counts[usize::from(value.is_sign_positive())][bin] +=
                [0.0, stride as f32][usize::from(*value != 0.0)];
        }
    }

    fn merge(&mut self, other: Seen) {
        if self.extremes.is_empty() {
            return *self = other;
        }
        self.extremes.extend(other.extremes);
        for (own, other) in self.counts.iter_mut().zip(other.counts) {
            own.iter_mut().zip(other).for_each(|(own, other)| *own += other);
        }
        self.channels.merge(other.channels);
    }

    pub fn range(&self) -> (f32, f32) {
        self.extremes.iter().fold((0.0, 0.0), |(low, high), run| (run.0.min(low), run.1.max(high)))
    }

    /// The middle and the count of each bin that is not empty.
    pub fn bins(&self) -> impl Iterator<Item = (f32, f32)> {
        let side = |(counts, sign): (&'_ Vec<f32>, f32)| {
            let middle = move |bin: usize| sign * f32::from_bits((bin as u32 + FIRST) << 18 | 1 << 17);
            let filled = counts.iter().enumerate().filter(|(_, count)| **count > 0.0);
            filled.map(|(bin, &count)| (middle(bin), count)).collect::<Vec<_>>()
        };
        self.counts.iter().zip([-1.0, 1.0]).flat_map(side)
    }
}

fn is_coprime(a: usize, b: usize) -> bool {
    if b == 0 { a == 1 } else { is_coprime(b, a % b) }
}

/// Runs the first entry function on up to `most` samples, and fills in `known` on the way. `progress` is told
/// the share that is done.
pub fn gather(
    crew: &mut Crew,
    view: View,
    samples: Samples,
    most: usize,
    known: &mut Known,
    progress: &mut dyn FnMut(f32),
) -> Result<Statistics> {
    let (mut statistics, samples) = (Statistics::default(), samples.spread(most));
    let count = samples.len();
    progress(0.0);
    let runs = crew.map(samples, |runner, (index, inputs)| -> Result<_> {
        let (mut seen, mut held) = (Statistics::default(), Held::default());
        runner.run(view, &inputs?, &|value| is_float(view, value), &mut |value, array| {
            held.extend(known.values.contains(&value).then(|| (value, array.clone())));
            seen.entry(value).or_default().add(array);
        })?;
        Ok((index, seen, held))
    });
    for (done, run) in runs.enumerate() {
        let (index, seen, held) = run?;
        for (value, seen) in seen.into_iter().filter(|(_, seen)| !seen.extremes.is_empty()) {
            statistics.entry(value).or_default().merge(seen);
        }
        known.runs.entry(index).and_modify(|run| *run = Some(held));
        progress((done + 1) as f32 / count as f32);
    }
    Ok(statistics)
}
