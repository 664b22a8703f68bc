//! Evaluating a model as it is, without converting it.

use super::Model;
use crate::ports::{Ports, some_of};
use crate::{Arrays, Options, weights};
use stepdown_eval::{self as eval, RunOptions};
use stepdown_ir::{Error, Function, Op, Result, Tensor, View};
use stepdown_rewrite as rewrite;
use stepdown_tflite as tflite;

impl Model {
    /// Lowers ONNX and TensorFlow ops, which have no evaluator of their own. A model of any other format runs as it is.
    pub fn prepare_to_run(&mut self) -> Result<()> {
        if !self.graph.source().nodes().any(|node| rewrite::Dialect::of(node.op).is_some())
            || !self.graph.steps().is_empty()
        {
            return Ok(());
        }
        let outcome = self.rewrite(&Options::default(), &mut |_| {});
        // What LiteRT lacks is no obstacle here.
        let is_lowered = !self.runnable().nodes().any(|node| matches!(node.op, Op::Opaque(_)));
        if is_lowered { Ok(()) } else { outcome }
    }

    /// The source, once its ops are ones that the interpreter knows.
    fn runnable(&self) -> View<'_> {
        let is_foreign = |&id| rewrite::Dialect::of(self.graph.head().node(id).op).is_some();
        let imported = self
            .graph
            .steps()
            .iter()
            .rposition(|step| step.stage == "import" || step.removed.iter().any(is_foreign));
        self.graph.view(imported.map_or(0, |index| index + 1))
    }

    /// The source's function or signature called `name`, or else its first entry point.
    pub fn function(&self, name: Option<&str>) -> Result<&Function> {
        let source = self.runnable();
        let entries = source.entries();
        let found = match name {
            None => entries.first().copied(),
            Some(name) => source.function(name).or_else(|| {
                entries.iter().copied().find(|entry| tflite::signature_key(source, entry) == name)
            }),
        };
        found.ok_or_else(|| match name {
            None => Error::input("the model has no public function").help("a model is a `func.func @main`"),
            Some(name) => Error::usage(format!(
                "the model has no function `{name}`; it has {}",
                some_of(entries.iter().map(|entry| &*entry.name))
            )),
        })
    }

    /// The inputs of one of the source's functions, taken from `arrays` by name or by position.
    pub fn inputs_from(&self, function: &Function, arrays: &Arrays) -> Result<Vec<Tensor>> {
        Ports::inputs(self.runnable(), function).all_from(arrays)
    }

    pub fn output_names(&self, function: &Function) -> Vec<String> {
        Ports::outputs(self.runnable(), function).entries.into_iter().map(|(name, _)| name).collect()
    }

    /// Evaluates one of the source's functions.
    pub fn run(&self, function: &Function, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        weights::require_constants(self.graph.source())?;
        eval::run(self.runnable(), function, inputs, RunOptions::default())
    }
}
