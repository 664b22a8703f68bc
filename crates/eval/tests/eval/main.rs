mod check;
mod ops;

use stepdown_eval::{RunOptions, run};
use stepdown_ir::{Elem, Graph, Result, Tensor};

fn parse(text: &str) -> Graph {
    stepdown_mlir::read_text(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn run_main(text: &str, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
    let graph = parse(text);
    run(
        graph.source(),
        graph.source().entries()[0],
        inputs,
        RunOptions { budget: 10_000_000, ..RunOptions::default() },
    )
}

fn floats(shape: &[usize], values: &[f64]) -> Tensor {
    Tensor::from_scalars(Elem::F32, shape, values.iter().copied())
}

fn integers(shape: &[usize], values: &[i64]) -> Tensor {
    Tensor::from_scalars(Elem::I32, shape, values.iter().copied())
}
