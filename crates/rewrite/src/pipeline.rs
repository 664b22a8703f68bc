//! The order of the rules.

use crate::analysis::has_size;
use crate::{
    Action, Refusal, Rule, Settings, Skip, fuse, layout, legalize, lower, onnx, prepare, quantized, raise,
    recognize, simplify, target, tensorflow,
};
use stepdown_ir::{Dim, OpId, RuleInfo, View};

/// Rules that run together until none applies. For one op, earlier rules are tried first.
pub(crate) struct Pass {
    pub stage: &'static str,
    groups: &'static [&'static [Rule]],
    pub applies: fn(&Settings) -> bool,
}

impl Pass {
    const fn only_if(self, applies: fn(&Settings) -> bool) -> Pass {
        Pass { applies, ..self }
    }

    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.groups.iter().copied().flatten()
    }
}

macro_rules! pass {
    ($stage:literal, simplifying: $($group:expr),*) => {
        pass!($stage: simplify::constants::RULES, simplify::movement::RULES, simplify::broadcasts::RULES,
            simplify::algebra::RULES $(, $group)*)
    };
    ($stage:literal: $($group:expr),+) => { Pass { stage: $stage, groups: &[$($group),+], applies: |_| true } };
}

pub(crate) static PASSES: &[Pass] = &[
    pass!("prepare":
        prepare::functions::EARLY_RULES,
        tensorflow::switches::RULES,
        tensorflow::structure::RULES,
        prepare::composites::RULES,
        prepare::calls::RULES,
        prepare::devices::RULES
    ),
    pass!("prepare": prepare::functions::RULES, prepare::shapes::RULES, tensorflow::dilation::RULES,
        tensorflow::variables::RULES),
    pass!("import":
        onnx::elementwise::RULES,
        onnx::shapes::RULES,
        onnx::slices::RULES,
        onnx::indexing::RULES,
        onnx::reductions::RULES,
        onnx::norms::RULES,
        onnx::convolution::RULES,
        onnx::products::RULES,
        onnx::attention::RULES,
        onnx::recurrent::RULES,
        onnx::resize::RULES,
        onnx::sampling::RULES,
        onnx::selection::RULES,
        onnx::sequences::RULES,
        onnx::signal::RULES,
        onnx::losses::RULES,
        onnx::quantized::RULES,
        onnx::control_flow::RULES
    ),
    pass!("import":
        &[tensorflow::structure::IDENTITY],
        tensorflow::elementwise::RULES,
        tensorflow::shapes::RULES,
        tensorflow::generators::RULES,
        tensorflow::slices::RULES,
        tensorflow::indexing::RULES,
        tensorflow::reductions::RULES,
        tensorflow::products::RULES,
        tensorflow::convolution::RULES,
        tensorflow::pools::RULES,
        tensorflow::norms::RULES,
        tensorflow::blocks::RULES,
        tensorflow::images::RULES,
        tensorflow::selection::RULES,
        tensorflow::lists::RULES,
        tensorflow::control_flow::RULES,
        tensorflow::xla::RULES,
        tensorflow::quantized::RULES
    ),
    pass!("prepare": &[prepare::shapes::REFINE]),
    pass!("raise": raise::RULES),
    pass!("prepare": quantized::types::RULES, quantized::types::END_RULES, prepare::floats::RULES),
    pass!("prepare", simplifying: prepare::regions::RULES, simplify::loops::RULES, prepare::batch_norm::RULES, prepare::symbolic_windows::RULES, quantized::marks::RULES),
    pass!("prepare": prepare::functions::LATE_RULES, simplify::weights::RULES),
    pass!("recognize", simplifying:
        recognize::softmax::RULES,
        recognize::masks::RULES,
        recognize::activations::RULES,
        recognize::arg_max::RULES,
        recognize::images::RULES,
        recognize::lookup::RULES
    ),
    pass!("layout", simplifying: simplify::constants::DEEP_RULES, layout::convolution::RULES, layout::transposes::RULES),
    pass!("lower", simplifying:
        simplify::constants::LATE_RULES,
        layout::convolution::RULES,
        layout::transposes::RULES,
        prepare::regions::RULES,
        quantized::marks::LOWERING,
        lower::control_flow::RULES,
        lower::fft::RULES,
        lower::complex::RULES,
        lower::dot::RULES,
        lower::convolution::RULES,
        lower::pools::RULES,
        lower::windows::RULES,
        lower::reduce::RULES,
        lower::sort::RULES,
        lower::gather::RULES,
        lower::scatter::RULES,
        lower::linear_algebra::RULES,
        lower::integers::RULES,
        lower::bits::RULES,
        lower::random::RULES,
        lower::float_bits::RULES,
        lower::math::RULES,
        lower::special::RULES
    ),
    // Only rules that lower the cost in `layout/shuffle.rs` may run here.
    pass!("arrange": simplify::constants::FOLDING, layout::regions::RULES, layout::matmul::RULES),
    pass!("arrange": layout::ports::RULES, simplify::constants::FOLDING, layout::regions::RULES)
        .only_if(|settings| !settings.channels_last.is_empty()),
    pass!("fuse", simplifying:
        fuse::weights::RULES,
        fuse::norms::RULES,
        fuse::inputs::RULES,
        fuse::scales::RULES,
        recognize::slopes::RULES
    ),
    pass!("fuse", simplifying:
        layout::blocks::RULES,
        layout::channels::RULES,
        fuse::slices::RULES,
        fuse::inputs::RULES,
        fuse::siblings::RULES,
        fuse::shapes::RULES,
        fuse::concat::RULES,
        legalize::ranks::RULES
    ),
    // These add operators to save time on a CPU. Quantized, each would round once more.
    pass!("target": simplify::constants::FOLDING, simplify::movement::RULES, fuse::queries::RULES,
        fuse::pointwise::RULES, target::depthwise::RULES)
    .only_if(|settings| !settings.for_gpu && !settings.is_quantized),
    pass!("target": target::mirror::CPU_RULES, fuse::concat::LATE_RULES)
        .only_if(|settings| !settings.for_gpu),
    pass!("target":
        simplify::constants::FOLDING,
        simplify::movement::RULES,
        simplify::algebra::RULES,
        fuse::slices::LATE_RULES,
        target::mirror::GPU_RULES,
        target::gpu_operators::RULES,
        target::gpu_ranks::RULES
    )
    .only_if(|settings| settings.for_gpu),
    pass!("legalize":
        simplify::constants::FOLDING,
        fuse::activation::RULES,
        fuse::slices::LATE_RULES,
        legalize::ranks::RULES,
        legalize::elementwise::RULES,
        legalize::movement::RULES
    ),
    pass!("legalize":
        simplify::constants::FOLDING,
        legalize::sizes::RULES,
        legalize::elementwise::RULES,
        legalize::movement::RULES
    ),
    pass!("legalize": legalize::splats::RULES).only_if(|settings| !settings.for_gpu),
    pass!("legalize": quantized::marks::LEGALIZING),
];

/// What follows the first stages when the goal is StableHLO for other tools.
pub(crate) static TO_STABLEHLO: &[Pass] = &[
    pass!("raise": raise::RULES, raise::EXPANDING),
    pass!("raise": prepare::functions::LATE_RULES, quantized::types::RULES, raise::plain::RULES),
];

/// Every rule once, with the first stage it runs in.
pub(crate) fn all_rules() -> Vec<(&'static str, &'static Rule)> {
    let mut seen = rustc_hash::FxHashSet::default();
    let listed =
        PASSES.iter().chain(TO_STABLEHLO).flat_map(|pass| pass.rules().map(|rule| (pass.stage, rule)));
    listed.filter(|(_, rule)| seen.insert(rule.info.name)).collect()
}

/// Every rule in the order of the pipeline, with the first stage it runs in.
pub fn rules() -> Vec<(&'static str, &'static RuleInfo)> {
    all_rules().into_iter().map(|(stage, rule)| (stage, &rule.info)).collect()
}

/// The operators of `dialect` that some rule lowers, perhaps with repeats.
pub fn operators(dialect: crate::Dialect) -> impl Iterator<Item = &'static str> {
    let lists = all_rules().into_iter().filter_map(|(_, rule)| rule.operators);
    lists.filter(move |&(own, _)| own == dialect).flat_map(|(_, names)| names.split_whitespace())
}

/// The rules whose pattern matches `op` at this step but which decline it, each with its reason.
pub fn why_not(view: View, op: OpId) -> Vec<(&'static RuleInfo, Refusal)> {
    // What the later stages make is never raised.
    let maker = view.graph().steps().get(view.node(op).created().wrapping_sub(1));
    let is_early = maker.is_none_or(|step| matches!(step.stage, "prepare" | "import" | "raise"));
    let node = view.node(op);
    let is_foreign = crate::import::is_foreign(node.op);
    let verdict = |(stage, rule): (&str, &'static Rule)| {
        let Action::Op { apply, .. } = rule.action else { return None };
        (is_early || stage != "raise").then_some(())?;
        (!is_foreign || matches!(stage, "prepare" | "import")).then_some(())?;
        if let Err(Skip::Refused(refusal)) = apply(node) { Some((&rule.info, refusal)) } else { None }
    };
    // Rules count on what the first stages leave: no size that is unknown, and no tensor that is empty.
    if !view.contains(op)
        || !is_foreign
            && node
                .inputs()
                .chain(node.results())
                .any(|value| has_size(view, value, Dim::UNKNOWN) || has_size(view, value, Dim::ZERO))
    {
        return Vec::new();
    }
    all_rules().into_iter().filter_map(verdict).collect()
}
