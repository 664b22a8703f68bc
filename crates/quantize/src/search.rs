//! Giving the most harmful units more bits, and no more units than it takes.

use crate::crew::Crew;
use crate::measure::{self, Reference};
use crate::plan::{Subject, follows};
use crate::steps::{Cache, Quantized, apply};
use crate::{Precision, Samples};
use stepdown_ir::Result;

/// The search sees the samples that set the ranges, so it goes this far past its aim.
const MARGIN_DB: f64 = 4.0;
/// Rounding at run time is about as fast as integers, so that remedy goes further.
const CHEAP_MARGIN_DB: f64 = 10.0;
/// Enough to rank the units.
const RANKING_SAMPLES: usize = 4;

pub struct Search<'a> {
    pub subject: &'a Subject<'a>,
    pub samples: Samples<'a>,
    pub reference: &'a Reference,
    pub crew: &'a mut Crew,
    pub cache: &'a mut Cache,
    pub progress: &'a mut dyn FnMut(f32),
    pub trials: usize,
}

impl Search<'_> {
    fn decibels(&mut self, model: &Quantized, goal: f64) -> Result<f64> {
        Ok(measure::least(&self.reference.outputs(model, self.crew, Some(goal))?))
    }

    fn trial(&mut self, wanted: &[Precision], goal: f64) -> Result<(Quantized, f64)> {
        // About as many as a search over a few hundred units takes.
        (self.progress)(1.0 - libm::expf(self.trials as f32 / -6.0));
        self.trials += 1;
        let model = apply(self.subject, wanted, self.cache, &mut |_| {})?;
        self.decibels(&model, goal).map(|decibels| (model, decibels))
    }

    fn remedy(&self, unit: usize, precision: Precision) -> Option<Precision> {
        let settings = self.subject.settings;
        let is_free =
            !settings.keep.contains_key(&self.subject.units[unit].name) && !follows(self.subject.node(unit));
        precision.remedy(settings.integer_only).filter(|_| is_free)
    }

    /// Changes `wanted`, for which `model` was made, and gives the model for that.
    pub fn run(&mut self, wanted: &mut Vec<Precision>, mut model: Quantized) -> Result<Quantized> {
        let aim = self.subject.settings.aim;
        let mut reached = self.decibels(&model, aim)?;
        if reached >= aim {
            return Ok(model);
        }
        // What the weights lose no remedy brings back, and chasing it would only make the model slow.
        let last = |(unit, &first): (usize, &Precision)| {
            std::iter::successors(Some(first), |&own| self.remedy(unit, own)).last()
        };
        let utmost: Vec<Precision> = wanted.iter().enumerate().filter_map(last).collect();
        let reachable = self.trial(&utmost, aim + CHEAP_MARGIN_DB + 1.0)?.1 - 1.0;
        loop {
            let mut ranked: Vec<(usize, Precision)> =
                (0..wanted.len()).filter_map(|unit| Some((unit, self.remedy(unit, wanted[unit])?))).collect();
            let is_cheap = ranked.iter().all(|&(_, remedy)| remedy == Precision::Dynamic);
            let goal = reachable.min(aim + if is_cheap { CHEAP_MARGIN_DB } else { MARGIN_DB });
            if ranked.is_empty() || reached >= goal {
                break;
            }
            let noises =
                measure::units(self.crew.first(), self.subject, &model, self.samples, RANKING_SAMPLES)?;
            let harms: Vec<f64> = noises.iter().map(measure::UnitNoise::harm).collect();
            ranked.sort_by(|a, b| harms[b.0].total_cmp(&harms[a.0]));
            let raised = |count: usize| {
                let mut raised = wanted.clone();
                ranked[..count].iter().for_each(|&(unit, precision)| raised[unit] = precision);
                raised
            };
            let (mut short, mut enough) = (0, ranked.len());
            (model, reached) = self.trial(&raised(enough), goal)?;
            while reached >= goal && enough - short > 1.max(enough / 16) {
                let middle = short.midpoint(enough);
                match self.trial(&raised(middle), goal)? {
                    (better, decibels) if decibels >= goal => {
                        (model, reached, enough) = (better, decibels, middle)
                    }
                    _ => short = middle,
                }
            }
            *wanted = raised(enough);
        }
        Ok(model)
    }
}
