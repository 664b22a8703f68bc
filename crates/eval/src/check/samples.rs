//! Making up inputs, and finding those on which the source runs and gives numbers.

use super::difference::has_nan;
use super::entry::Entry;
use super::usage::Usage;
use crate::cost::elements;
use crate::machine::is_out_of_budget;
use crate::sizes::{Symbols, symbols_in};
use std::collections::BTreeSet;
use stepdown_ir::{Complex, Elem, Error, ErrorKind, Graph, Op, OpId, Result, Scalar, Tensor, TensorType};
use stepdown_kernels::{convert, convert_scalar};

/// Scrambles bits (the finalizer of SplitMix64).
pub fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    /// What the model would meet in use.
    Typical,
    /// Ties, zeros, and indices just out of range.
    Awkward,
    /// The remaining styles keep a model out of NaN.
    BelowOne,
    AboveOne,
    Small,
}

const STYLES: [Style; 6] =
    [Style::Typical, Style::Awkward, Style::Typical, Style::BelowOne, Style::AboveOne, Style::Small];
/// For symbolic sizes, in the order in which they are tried.
const SIZES: [i64; 14] = [2, 3, 1, 4, 5, 8, 12, 16, 32, 64, 96, 128, 224, 256];

/// Enough for a 4K image.
const MOST_ELEMENTS: u64 = 32_000_000;

enum Fill {
    Normal,
    Halves,
    Uniform(f64, f64),
    Integers(i64, i64),
    Mask,
}

impl Fill {
    fn choose(ty: &TensorType, usage: &Usage, style: Style, symbols: &Symbols, size: i64) -> Fill {
        let awkward = style == Style::Awkward;
        match (ty.elem, usage.table_size(symbols), style) {
            (Elem::Bool, ..) if awkward => Fill::Integers(0, 1),
            (Elem::Bool, ..) => Fill::Mask,
            (elem, table, _) if let Some((least, most)) = elem.integer_range() => {
                let (low, high) = match table {
                    _ if usage.is_size => (size, size),
                    Some(size) if awkward => (-2, size + 1),
                    Some(size) => (0, size - 1),
                    None if usage.is_positive || matches!(style, Style::BelowOne | Style::AboveOne) => (1, 7),
                    None if usage.is_mask && !awkward => return Fill::Mask,
                    None if usage.is_in_loop => (0, 7),
                    None if elem == Elem::U8 => (0, 255),
                    None => {
                        if awkward {
                            (-3, 3)
                        } else {
                            (-100, 100)
                        }
                    }
                };
                Fill::Integers(least.max(low.into()) as i64, most.min(high.into()) as i64)
            }
            (.., Style::BelowOne) => Fill::Uniform(0.05, 0.95),
            (.., Style::AboveOne) => Fill::Uniform(1.05, 3.0),
            (.., Style::Small) => Fill::Uniform(0.001, 0.02),
            _ if usage.is_positive => Fill::Uniform(0.1, 3.0),
            (.., Style::Awkward) => Fill::Halves,
            _ if usage.is_mask => Fill::Mask,
            _ => Fill::Normal,
        }
    }

    fn describe(&self) -> String {
        match self {
            Fill::Normal => "bell-shaped around 0".into(),
            Fill::Halves => "multiples of 0.5 from -3 to 3".into(),
            Fill::Uniform(low, high) => format!("from {low} to {high}"),
            Fill::Integers(low, high) => format!("from {low} to {high}"),
            Fill::Mask => "mostly ones".into(),
        }
    }

    fn tensor(&self, elem: Elem, shape: Vec<usize>, seed: u64) -> Tensor {
        let row = shape.last().copied().unwrap_or(0);
        let number = |index: usize, bits: u64| match *self {
            // The sum of four uniform numbers, scaled to a variance of 1.
            Fill::Normal => {
                ((0..4).map(|part| f64::from((bits >> (16 * part)) as u16)).sum::<f64>() - 131_070.0)
                    / 37_837.0
            }
            Fill::Halves => (bits % 13) as f64 / 2.0 - 3.0,
            Fill::Uniform(low, high) => low + (high - low) * f64::from(bits as u32) / f64::from(u32::MAX),
            Fill::Integers(low, high) => (low + (bits % (high - low + 1) as u64) as i64) as f64,
            // A row of attention that is masked whole would be NaN.
            Fill::Mask => {
                f64::from(u8::from(!bits.is_multiple_of(4) || row > 1 && index.is_multiple_of(row)))
            }
        };
        let element = |index: usize| {
            let bits = mix(seed.wrapping_add(index as u64));
            match elem {
                Elem::C64 => Scalar::Complex(Complex {
                    re: number(index, bits) as f32,
                    im: number(index, mix(bits)) as f32,
                }),
                _ => convert_scalar(Scalar::Float((number(index, bits) as f32).into()), elem),
            }
        };
        Tensor::from_scalars(elem, &shape[..], (0..shape.iter().product()).map(element))
    }
}

fn is_opaque(graph: &Graph, op: OpId) -> bool {
    matches!(graph.head().node(op).op, Op::Opaque(_))
}

pub struct Sample {
    pub inputs: Vec<Tensor>,
    pub descriptions: Vec<String>,
}

/// Proposes samples, and learns from how the source takes them.
pub struct Search<'a> {
    entry: &'a Entry<'a>,
    /// The step that stands for the source.
    pub baseline: usize,
    /// Why that is not 0.
    pub obstacle: Option<Error>,
    /// Why the last sample was of no use.
    pub failure: Option<Error>,
    pub is_dynamic: bool,
    style: usize,
    /// Counts through `SIZES`, and three ways to vary them among several symbols.
    size: usize,
    /// The shapes on which the source has failed, and those that have been used.
    tried: BTreeSet<Vec<Vec<usize>>>,
    usable_size: Option<usize>,
}

impl<'a> Search<'a> {
    pub fn new(entry: &'a Entry<'a>) -> Search<'a> {
        let head = entry.parameters(entry.graph.head()).unwrap_or_default();
        let is_dynamic = entry.given.is_none() && head.iter().any(|parameter| !parameter.ty.is_static());
        let (obstacle, failure, tried, usable_size) = Default::default();
        Search { entry, baseline: 0, obstacle, failure, is_dynamic, style: 0, size: 0, tried, usable_size }
    }

    /// The first inputs that give no NaN, or failing that any.
    pub fn any(entry: &Entry) -> Result<Vec<Tensor>> {
        if let Some(given) = entry.given {
            return Ok(given.to_vec());
        }
        let mut search = Search::new(entry);
        let (mut first, mut runnable) = (None, None);
        while let Some(sample) = search.propose() {
            let outcome = entry.run(search.baseline, &sample.inputs, None);
            first.get_or_insert(sample.inputs.clone());
            match search.judge(&sample, outcome) {
                Some(outputs) if !outputs.iter().any(has_nan) => return Ok(sample.inputs),
                Some(_) => _ = runnable.get_or_insert(sample.inputs),
                None => {}
            }
        }
        runnable
            .or(first)
            .ok_or_else(|| search.failure.unwrap_or_else(|| Error::unsupported("no inputs can be made")))
    }

    pub fn propose(&mut self) -> Option<Sample> {
        while self.style < STYLES.len() {
            if let Some(given) = self.entry.given {
                let descriptions = given.iter().map(|input| format!("{}, given", input.ty())).collect();
                return Some(Sample { inputs: given.to_vec(), descriptions }).filter(|_| self.style == 0);
            }
            let size = if self.size < 3 * SIZES.len() { self.size } else { self.usable_size? };
            match self.make(size) {
                Ok(Some(sample)) => return Some(sample),
                Ok(None) => self.size += 1,
                Err(error) => self.skip_ahead(error),
            }
        }
        None
    }

    /// None if these sizes have been tried.
    fn make(&self, attempt: usize) -> Result<Option<Sample>> {
        let (graph, style) = (self.entry.graph, STYLES[self.style]);
        let (view, head) = (graph.view(self.baseline), self.entry.parameters(graph.head())?);
        let source: Vec<_> =
            self.entry.parameters(view)?.into_iter().filter(|parameter| parameter.bound.is_none()).collect();
        let names: BTreeSet<_> =
            head.iter().flat_map(|parameter| parameter.ty.dims()).flat_map(|&dim| symbols_in(dim)).collect();
        let (base, last) = (SIZES[attempt / 3], names.len() as i64 - 1);
        let varied = |index: i64| base + [index, 0, last - index][attempt % 3] * (base / 4).max(1);
        let symbols = Symbols(names.into_iter().zip((0..).map(varied)).collect());
        let shape = |ty: &TensorType| {
            ty.dims()
                .iter()
                .map(|&dim| symbols.value(dim).constant().unwrap_or(base).max(0) as usize)
                .collect()
        };
        let shapes: Vec<Vec<usize>> = head.iter().map(|parameter| shape(parameter.ty)).collect();
        if self.is_dynamic && attempt == self.size && self.tried.contains(&shapes) {
            return Ok(None);
        }
        if shapes.iter().map(|shape| elements(shape)).fold(0, u64::saturating_add) > MOST_ELEMENTS {
            return Err(Error::unsupported(format!(
                "it takes more than the {MOST_ELEMENTS} elements that are made up"
            )));
        }
        let own_symbols =
            Symbols::solve(source.iter().map(|parameter| parameter.ty).zip(shapes.iter().map(Vec::as_slice)));
        let mut sample = Sample { inputs: Vec::new(), descriptions: Vec::new() };
        for (index, (shape, parameter)) in shapes.into_iter().zip(&source).enumerate() {
            let fill = Fill::choose(
                parameter.ty,
                &Usage::of(view, parameter.value, parameter.name),
                style,
                &own_symbols,
                base,
            );
            let tensor = fill.tensor(parameter.ty.elem, shape, mix(mix(self.style as u64) ^ index as u64));
            sample.descriptions.push(format!("{}, {}", tensor.ty(), fill.describe()));
            sample.inputs.push(convert(tensor.into(), head[index].ty.elem).dense());
        }
        Ok(Some(sample))
    }

    /// Takes what the baseline gave for the last proposal, and passes it on if it is of use.
    pub fn judge(&mut self, sample: &Sample, outcome: Result<Vec<Tensor>>) -> Option<Vec<Tensor>> {
        let shapes = sample.inputs.iter().map(|input| input.shape().to_vec()).collect();
        match outcome {
            Ok(outputs)
                if self.is_dynamic
                    && outputs.iter().any(Tensor::is_empty)
                    && self.size < 3 * SIZES.len() - 1 =>
            {
                self.tried.insert(shapes);
                self.failure = Some(Error::unsupported("its outputs are empty"));
            }
            Ok(outputs) => {
                self.tried.insert(shapes);
                self.usable_size.get_or_insert(self.size);
                self.style += 1;
                return Some(outputs);
            }
            // Waiting for a second endless loop is enough.
            Err(error) if is_out_of_budget(&error) => {
                self.style = if self.failure.as_ref().is_some_and(is_out_of_budget) {
                    STYLES.len()
                } else {
                    self.style.max(2) + 1
                };
                self.failure = Some(error);
            }
            Err(error) if error.kind == ErrorKind::Unsupported => self.skip_ahead(error),
            Err(error) => {
                if !self.is_dynamic || !self.tried.insert(shapes) {
                    self.style += 1;
                }
                self.failure = Some(error);
            }
        }
        None
    }

    pub fn after_foreign_ops(&self) -> Option<usize> {
        let graph = self.entry.graph;
        graph
            .steps()
            .iter()
            .rposition(|step| step.root.is_some_and(|op| is_opaque(graph, op)))
            .map(|index| index + 1)
    }

    /// Moves the baseline past the op or the signature that cannot be evaluated.
    fn skip_ahead(&mut self, error: Error) {
        let graph = self.entry.graph;
        let next = match error.diagnostics.first().and_then(|diagnostic| diagnostic.ops.first()) {
            // Where one op is foreign, as in an ONNX model, many are, and each would cost a run.
            Some(&op) if is_opaque(graph, op) => {
                self.after_foreign_ops().filter(|&step| step > self.baseline)
            }
            Some(&op) => graph.head().node(op).removed(),
            None => (self.baseline + 1..=graph.steps().len())
                .find(|&step| super::entry::replaces_functions(graph, step)),
        };
        match next {
            Some(step) => self.baseline = step,
            None => self.style = STYLES.len(),
        }
        self.obstacle.get_or_insert(error.clone());
        self.failure = Some(error);
    }
}
