//! How far quantized values are from the float ones: at the outputs, and unit by unit.

use crate::Samples;
use crate::crew::Crew;
use crate::plan::Subject;
use crate::statistics::Channels;
use crate::steps::Quantized;
use crate::units::is_float;
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_eval::Runner;
use stepdown_ir::{Elem, Node, Result, Tensor, Value, View};
use stepdown_kernels::{Array, convert};

/// Sums over the elements whose exact value is finite, and is not there to mask.
#[derive(Clone, Copy, Default)]
pub struct Noise {
    signal: f64,
    noise: f64,
    /// Of the products of exact and actual values, and of the squares of the actual ones.
    products: f64,
    actual: f64,
    count: f64,
}

/// Stands for no error at all, which JSON cannot say.
pub const EXACT_DB: f64 = 200.0;

/// The sums of a `Noise`, in the order of its fields.
fn terms(exact: &[f32], actual: &[f32]) -> [f32; 5] {
    const LANES: usize = 8;
    let mut sums = [[0f32; LANES]; 5];
    let mut add = |lane: usize, x: f32, y: f32| {
        let (x, y, count) = if x.abs() < 1e8 { (x, y, 1.0) } else { (0.0, 0.0, 0.0) };
        let terms = [x * x, (x - y) * (x - y), x * y, y * y, count];
        (0..terms.len()).for_each(|index| sums[index][lane] += terms[index]);
    };
    let ((xs, last_xs), (ys, last_ys)) = (exact.as_chunks::<LANES>(), actual.as_chunks::<LANES>());
    xs.iter().zip(ys).for_each(|(x, y)| (0..LANES).for_each(|lane| add(lane, x[lane], y[lane])));
    last_xs.iter().zip(last_ys).for_each(|(&x, &y)| add(0, x, y));
    sums.map(|lanes| lanes.iter().sum())
}

impl Noise {
    pub fn add(&mut self, exact: Array, actual: Array) {
        let [exact, actual] = [exact, actual].map(|array| convert(array, Elem::F32).dense());
        if exact.shape() != actual.shape() {
            self.noise = f64::INFINITY;
        }
        // Short sums stay accurate in f32, which is much faster.
        for (exact, actual) in exact.data::<f32>().chunks(1024).zip(actual.data::<f32>().chunks(1024)) {
            let sums = terms(exact, actual);
            let Noise { signal, noise, products, actual, count } = self;
            [signal, noise, products, actual, count]
                .into_iter()
                .zip(sums)
                .for_each(|(total, sum)| *total += f64::from(sum));
        }
    }

    /// The signal-to-noise ratio.
    pub fn decibels(&self) -> f64 {
        match 10.0 * libm::log10(self.signal / self.noise) {
            _ if self.noise == 0.0 => EXACT_DB,
            ratio if ratio.is_nan() => -EXACT_DB,
            ratio => ratio.clamp(-EXACT_DB, EXACT_DB),
        }
    }

    pub fn cosine(&self) -> f64 {
        let cosine = self.products / (self.signal * self.actual).sqrt();
        if self.noise == 0.0 {
            1.0
        } else if cosine.is_nan() {
            0.0
        } else {
            cosine
        }
    }
}

/// For each output, the floats to judge it by: itself, or for a label those that it is chosen from.
fn judged(view: View) -> Vec<Vec<Value>> {
    let floats = |output: Value| {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![output], FxHashSet::default());
        while let Some(value) = pending.pop() {
            match view.producer(value).filter(|_| view.constant(value).is_none()) {
                Some(_) if is_float(view, value) => found.push(value),
                producer => pending
                    .extend(producer.into_iter().flat_map(Node::inputs).filter(|&input| seen.insert(input))),
            }
        }
        found
    };
    view.region(view.entries()[0].region).results().into_iter().map(floats).collect()
}

pub type Held = FxHashMap<Value, Array>;

/// What calibration has seen of a `Reference`, which then need not run those samples again.
#[derive(Default)]
pub struct Known {
    pub values: FxHashSet<Value>,
    /// By the sample's index. Only those that are listed are wanted.
    pub runs: FxHashMap<usize, Option<Held>>,
}

impl Known {
    pub fn wanted(view: View, samples: Samples, most: usize) -> Known {
        let values = judged(view).into_iter().flatten().collect();
        Known { values, runs: samples.indices(most).map(|index| (index, None)).collect() }
    }
}

fn hold(runner: &mut Runner, view: View, inputs: &[Tensor], wants: &dyn Fn(Value) -> bool) -> Result<Held> {
    let mut held = Held::default();
    runner.run(view, inputs, wants, &mut |value, array| _ = held.insert(value, array))?;
    Ok(held)
}

/// What the float model gives on some samples.
pub struct Reference {
    judged: Vec<Vec<Value>>,
    runs: Vec<(Vec<Tensor>, Held)>,
}

impl Reference {
    /// It runs `view`, which the check has vouched for, and names values as `equalized` does.
    pub fn new(
        crew: &mut Crew,
        [view, equalized]: [View; 2],
        samples: Samples,
        most: usize,
        mut known: Known,
    ) -> Result<Reference> {
        let judged = judged(view);
        let wanted: FxHashSet<Value> = judged.iter().flatten().copied().collect();
        let jobs = samples.spread(most).map(|(index, inputs)| (inputs, known.runs.remove(&index).flatten()));
        let runs = crew.map(jobs, |runner, (inputs, known)| {
            let inputs = inputs?;
            let held =
                known.map_or_else(|| hold(runner, view, &inputs, &|value| wanted.contains(&value)), Ok)?;
            Ok((inputs, held.into_iter().map(|(value, array)| (equalized.resolve(value), array)).collect()))
        });
        let renamed = |values: Vec<Value>| values.into_iter().map(|value| equalized.resolve(value)).collect();
        let judged = judged.into_iter().map(renamed).collect();
        Ok(Reference { runs: runs.collect::<Result<_>>()?, judged })
    }

    pub fn samples(&self) -> usize {
        self.runs.len()
    }

    /// The noise in each output of `model`; none for one that depends on no float. It stops once the
    /// samples so far leave no doubt on which side of `goal` the worst one is.
    pub fn outputs(
        &self,
        model: &Quantized,
        crew: &mut Crew,
        goal: Option<f64>,
    ) -> Result<Vec<Option<Noise>>> {
        let (view, successor) =
            (model.graph.head(), |value: &Value| *model.successors.get(value).unwrap_or(value));
        let wanted: FxHashSet<Value> = self.judged.iter().flatten().map(successor).collect();
        let (mut noises, mut outputs) = (FxHashMap::<Value, Noise>::default(), Vec::new());
        let runs = crew.map(self.runs.iter(), |runner, (inputs, exact)| {
            hold(runner, view, inputs, &|value| wanted.contains(&value)).map(|actual| (exact, actual))
        });
        for (run, count) in runs.zip(1..) {
            let (exact, actual) = run?;
            for (value, exact) in exact {
                let pair = actual.get(&successor(value)).map(|actual| (exact.clone(), actual.clone()));
                pair.into_iter()
                    .for_each(|(exact, actual)| noises.entry(*value).or_default().add(exact, actual));
            }
            let worst = |values: &Vec<Value>| {
                values
                    .iter()
                    .filter_map(|value| noises.get(value))
                    .copied()
                    .min_by(|a, b| a.decibels().total_cmp(&b.decibels()))
            };
            outputs = self.judged.iter().map(worst).collect();
            // Few numbers make a shaky estimate, and so do few samples.
            let numbers = outputs.iter().flatten().map(|noise| noise.count).fold(f64::MAX, f64::min);
            let doubt = 8.0 / f64::from(count) + 20.0 / numbers.sqrt();
            if goal.is_some_and(|goal| (least(&outputs) - goal).abs() > doubt) {
                break;
            }
        }
        Ok(outputs)
    }
}

/// The ratio of the worst output.
pub fn least(outputs: &[Option<Noise>]) -> f64 {
    outputs.iter().flatten().map(Noise::decibels).fold(EXACT_DB, f64::min)
}

#[derive(Clone, Default)]
pub struct UnitNoise {
    /// On exact inputs.
    pub own: Noise,
    /// In the whole quantized model.
    pub accumulated: Noise,
    channels: Channels,
}

impl UnitNoise {
    /// Its own noise against the variance of a typical channel. A few huge channels, as transformers
    /// have, would hide that the others drown.
    pub fn harm(&self) -> f64 {
        let mut variances: Vec<f32> = self
            .channels
            .powers()
            .zip(self.channels.means())
            .map(|(power, mean)| power - mean * mean)
            .collect();
        variances.retain(|&variance| variance > 0.0);
        variances.sort_by(f32::total_cmp);
        let overall = self.own.signal / self.own.count;
        let typical = variances
            .get(variances.len() / 2)
            .map_or(overall, |&variance| f64::from(variance).clamp(1e-3 * overall, overall));
        Some(self.own.noise / self.own.count / typical).filter(|harm| !harm.is_nan()).unwrap_or(0.0)
    }

    pub fn was_measured(&self) -> bool {
        self.accumulated.count > 0.0
    }
}

/// The noise in the first result of each unit, over up to `most` samples. In a loop, it is the last round's.
pub fn units(
    runner: &mut Runner,
    subject: &Subject,
    model: &Quantized,
    samples: Samples,
    most: usize,
) -> Result<Vec<UnitNoise>> {
    let (float, view) = (subject.view, model.graph.head());
    let mut noises = vec![UnitNoise::default(); subject.units.len()];
    let steps = &model.graph.steps()[float.step()..];
    let origins: FxHashMap<Value, Value> =
        steps.iter().flat_map(|step| &step.replaced).map(|&(old, new)| (new, old)).rev().collect();
    let results = (0..noises.len()).map(|unit| subject.node(unit).result());
    let watched: FxHashSet<Value> =
        results.clone().map(|value| *model.successors.get(&value).unwrap_or(&value)).collect();
    for (_, inputs) in samples.spread(most) {
        let inputs = inputs?;
        let exact = hold(runner, float, &inputs, &|_| true)?;
        let mut actual = hold(runner, view, &inputs, &|value| watched.contains(&value))?;
        for ((result, step), noise) in results.clone().zip(&model.steps).zip(&mut noises) {
            let found =
                exact.get(&result).zip(actual.remove(model.successors.get(&result).unwrap_or(&result)));
            let Some((wanted, actual)) =
                found.filter(|(wanted, _)| wanted.elem() == Elem::F32 && wanted.count() > 0)
            else {
                continue;
            };
            noise.accumulated.add(wanted.clone(), actual);
            let Some(step) = *step else { continue };
            let then = model.graph.view(step);
            let nodes: Vec<Node> =
                model.graph.steps()[step - 1].added.iter().map(|&id| then.node(id)).collect();
            let given = |value: Value| exact.get(&value).or_else(|| exact.get(origins.get(&value)?)).cloned();
            let Some(alone) = runner.run_ops(&nodes, &given, then.resolve(result))? else { continue };
            let wanted = wanted.clone().dense();
            let channels = wanted.shape().last().copied().unwrap_or(1);
            if noise.channels.lows.len() != channels {
                noise.channels = Channels::new(channels);
            }
            noise.channels.add(wanted.data());
            noise.own.add(wanted.into(), alone);
        }
    }
    Ok(noises)
}
