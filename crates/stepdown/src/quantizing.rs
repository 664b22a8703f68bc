//! Quantization within a conversion: its options, its data, its warnings and its floor.

use crate::calibration::Calibration;
use crate::ports::{Ports, some_of};
use crate::recipe::{Level, Recipe};
use crate::{Options, Progress};
use serde::Serialize;
use stepdown_eval::{self as eval, CheckOptions};
use stepdown_ir::{Error, ErrorKind, Graph, Result, Sorting, Tensor};
use stepdown_quantize::{self as quantize, Data, Precision, Quantization, Samples, Settings, UnitReport};

const AIM_DB: f64 = 20.0;
const FLOOR_DB: f64 = 10.0;

#[derive(Clone, Serialize)]
pub struct QuantizationReport {
    #[serde(flatten)]
    pub found: Quantization,
    /// `inputs`, `calibration` or `generated`.
    pub measured_on: &'static str,
    /// With the choices of the search, so that it gives this model again.
    pub recipe: Recipe,
    /// Float inputs on which the written file is compared with the graph.
    #[serde(skip)]
    pub(crate) sample: Vec<Tensor>,
}

/// What `options` ask for, if they ask for quantization. It is an error if they do not fit together.
pub fn requested(options: &Options) -> Result<Option<Recipe>> {
    let recipe = Recipe::of(options)?;
    let has_data = options.calibration.is_some() || !options.pictures.is_empty();
    let Some(mode) = recipe.quantize else {
        let is_idle = options.recipe.is_some()
            || has_data
            || recipe.integer_only
            || recipe.io_type.is_some()
            || !recipe.keep.is_empty();
        let idle = Error::usage("the options of quantization need a mode").help("add --quantize int8");
        return if is_idle && options.quantize.is_none() { Err(idle) } else { Ok(None) };
    };
    if mode.activations().is_none() && (recipe.integer_only || recipe.io_type.is_some()) {
        return Err(Error::usage(format!("`{}` computes in floats", mode.name()))
            .help("--integer-only and --io-type go with --quantize int8 or int16x8"));
    }
    match [mode].iter().chain(recipe.keep.values()).find(|precision| precision.activations().is_some()) {
        Some(precision) if !has_data => {
            Err(Error::usage(format!("the calibration data for `{}` is missing", precision.name())).help(
                "give real inputs with --calibration X.npz, or use --quantize dynamic, which needs none",
            ))
        }
        _ => Ok(Some(recipe)),
    }
}

pub fn run(
    graph: &mut Graph,
    mut recipe: Recipe,
    options: &Options,
    check: &CheckOptions,
    progress: &mut dyn FnMut(Progress),
) -> Result<QuantizationReport> {
    let ports = Ports::inputs(graph.head(), graph.head().entries()[0]);
    let calibration =
        Calibration::of(&Options { preprocess: recipe.preprocess.clone(), ..options.clone() }, &ports)?;
    let settings = Settings {
        mode: recipe.quantize.unwrap_or(Precision::Float),
        integer_only: recipe.integer_only,
        io_type: recipe.io_type,
        keep: recipe.keep.clone(),
        aim: recipe.aim_db.map_or(AIM_DB, Level::decibels),
        disabled: options.disable.clone(),
        explain: options.check,
    };
    let (sample, measured_on) = match (&check.inputs, &calibration) {
        (Some(inputs), _) => (inputs.clone(), "inputs"),
        (None, Some(calibration)) => (calibration.get(0)?, "calibration"),
        (None, None) if settings.needs_samples() => (eval::sample_inputs(graph, check)?, "generated"),
        (None, None) => (Vec::new(), "generated"),
    };
    let (one, any) =
        (|_| Ok(sample.clone()), |index| calibration.as_ref().map_or(Ok(Vec::new()), |data| data.get(index)));
    let (single, many) = (
        Samples { count: 1, get: &one },
        calibration.as_ref().map(|data| Samples { count: data.count, get: &any }),
    );
    let data = Data {
        calibration: many,
        searched: many.unwrap_or(single),
        judged: check.inputs.as_ref().map(|_| single),
    };
    let found = quantize::run(graph, &settings, data, &mut |detail, fraction| {
        progress(Progress { phase: "quantize", detail, fraction })
    })?;
    recipe.keep.extend(found.units.iter().filter_map(|unit| Some((unit.name.clone(), unit.wanted?))));
    Ok(QuantizationReport { found, measured_on, recipe, sample })
}

fn listed(units: &[&UnitReport], one: &str, many: &str) -> Option<String> {
    // Names are long, and the report has them all.
    const SHOWN: usize = 3;
    let more = if units.len() > SHOWN { ", …" } else { "" };
    let names = some_of(units.iter().take(SHOWN).map(|unit| unit.name.as_str())) + more;
    (!units.is_empty())
        .then(|| format!("{} {}: {names}", units.len(), if units.len() == 1 { one } else { many }))
}

impl QuantizationReport {
    /// Such as `int8 at 31.2 dB`.
    pub fn summary(&self) -> String {
        let measured = self.found.decibels().map(|decibels| format!(" at {decibels:.1} dB"));
        format!("{}{}", self.found.mode.name(), measured.unwrap_or_default())
    }

    /// Which units do not compute as the mode says. `kept` are the choices that the user made.
    pub(crate) fn warnings(&self, kept: &Recipe) -> Vec<String> {
        let units = || self.found.units.iter().filter(|unit| !kept.keep.contains_key(&unit.name));
        let raised: Vec<_> = units().filter(|unit| unit.wanted.is_some() && unit.reason.is_none()).collect();
        let what = if self.recipe.integer_only { "int16" } else { "float" };
        let (one, many) = (
            format!("unit has {what} activations for accuracy"),
            format!("units have {what} activations for accuracy"),
        );
        let mut warnings = Vec::from_iter(listed(&raised, &one, &many));
        let is_float = |unit: &&UnitReport| {
            unit.precision.activations().is_none() || self.found.mode.activations().is_none()
        };
        let mut stuck: Vec<_> = units().filter(|unit| unit.reason.is_some()).filter(is_float).collect();
        stuck.order_by_key(|&unit| &unit.reason);
        for alike in stuck.chunk_by(|a, b| a.reason == b.reason) {
            let [one, many] = ["unit is", "units are each"].map(|subject| {
                format!(
                    "{subject} not {}, as {}",
                    self.found.mode.name(),
                    alike[0].reason.as_deref().unwrap_or_default()
                )
            });
            warnings.extend(listed(alike, &one, &many));
        }
        warnings
    }

    /// The error for a result that is under the floor.
    pub(crate) fn failure(&self, graph: &Graph) -> Option<Error> {
        let floor = self.recipe.floor_db.map_or(FLOOR_DB, Level::decibels);
        let decibels = self.found.decibels().filter(|&decibels| decibels < floor)?;
        let own = |unit: &&UnitReport| unit.own_decibels.unwrap_or(f64::MAX);
        let worst = self.found.units.iter().min_by(|a, b| own(a).total_cmp(&own(b)))?;
        let message = format!(
            "quantized to {}, the model has a signal-to-noise ratio of {decibels:.1} dB, under the floor of {floor} dB; \
             the noisiest unit is `{}`",
            self.found.mode.name(),
            worst.name
        );
        let data =
            if self.measured_on == "generated" { "measure on real inputs with --calibration, " } else { "" };
        let help = format!(
            "{data}choose a mode with more bits, raise units with --keep UNIT=float, or set --floor-db"
        );
        Some(graph.head().node(worst.float_op).blame(Error::new(ErrorKind::Check, message).help(help)))
    }

    /// Holds the file that was read back against the graph, of which the error was measured.
    pub(crate) fn check_written(&self, graph: &Graph, written: &Graph) -> Result<()> {
        let outputs = |graph: &Graph| {
            eval::run(graph.head(), graph.head().entries()[0], &self.sample, Default::default())
        };
        if outputs(graph)? == outputs(written)? {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Check, "the written file does not compute what the quantized graph does")
            .help("this is a fault in stepdown; please report it"))
    }
}
