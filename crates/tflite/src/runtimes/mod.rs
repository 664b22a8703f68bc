//! What XNNPACK, the GPU delegate and LiteRT for Microcontrollers take of the operators that LiteRT runs.
//!
//! `tests/litert/test_targets.py` holds each table against its runtime.

pub mod gpu;
pub mod micro;
pub mod xnnpack;

use crate::schema::operator_name;
use stepdown_ir::{Elem, Node, TensorType};

/// Why a runtime does not take an operator.
pub type Verdict = Result<(), String>;

const NO_KERNEL: &str = "there is no kernel for it";

/// One operator of a finished graph.
struct Operator<'g> {
    node: Node<'g>,
    name: String,
}

fn require(holds: bool, reason: &str) -> Verdict {
    if holds { Ok(()) } else { Err(reason.into()) }
}

fn lists(words: &str, word: &str) -> bool {
    words.contains(word) && words.split_ascii_whitespace().any(|each| each == word)
}

impl<'g> Operator<'g> {
    fn new(node: Node<'g>) -> Operator<'g> {
        Operator { node, name: operator_name(node.name()) }
    }

    fn is(&self, names: &str) -> bool {
        lists(names, &self.name)
    }

    fn operand(&self, index: usize) -> &'g TensorType {
        self.node.view.ty(self.node.operand(index))
    }

    /// Whether the operands from `first` on are known when the model is loaded.
    fn is_constant_from(&self, first: usize) -> bool {
        (first..self.node.inputs().len()).all(|index| self.is_constant(index))
    }

    fn is_constant(&self, index: usize) -> bool {
        let (view, operand) = (self.node.view, self.node.operand(index));
        let unpacked = view.producer(operand).filter(|node| node.name() == "tfl.dequantize");
        view.constant(unpacked.map_or(operand, |node| node.operand(0))).is_some()
    }

    fn tensors(&self) -> impl Iterator<Item = &'g TensorType> + use<'g> {
        let view = self.node.view;
        self.node.inputs().chain(self.node.results()).map(move |value| view.ty(value))
    }

    /// The first operand that holds data.
    fn data(&self) -> &'g TensorType {
        let first = match &*self.name {
            "TRANSPOSE_CONV" => 2,
            "SELECT_V2" | "SPLIT" | "EMBEDDING_LOOKUP" | "FILL" | "SCATTER_ND" => 1,
            _ => 0,
        };
        if first < self.node.inputs().len() { self.operand(first) } else { self.node.ty() }
    }

    fn require_type(&self, elem: Elem, holds: bool) -> Verdict {
        if holds { Ok(()) } else { Err(format!("it is not computed in {elem}")) }
    }

    fn require_rank(&self, most: usize) -> Verdict {
        let fits = self.tensors().all(|ty| ty.rank() <= most);
        if fits { Ok(()) } else { Err(format!("it has more than {most} axes")) }
    }

    fn require_static(&self) -> Verdict {
        require(self.tensors().all(TensorType::is_static), "it has a size that is not fixed")
    }
}
