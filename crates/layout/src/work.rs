//! Rough costs of ops, for comparing one part of a model with another.

use crate::Category;
use serde::Serialize;
use stepdown_ir::{Node, Op, Value, View};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Work {
    /// Arithmetic operations; a multiply-add is two. Unknown sizes count as 1.
    pub flops: f64,
    /// Results and constant operands.
    pub bytes: f64,
}

fn sizes(view: View, value: Value) -> impl DoubleEndedIterator<Item = f64> {
    let dims = view.full_type(value).as_tensor().map_or(&[][..], |ty| ty.dims());
    dims.iter().map(|dim| dim.size().unwrap_or(1) as f64)
}

impl Work {
    pub fn of(node: Node) -> Work {
        let view = node.view;
        let count = |value| sizes(view, value).product::<f64>();
        let size = |value, axis: usize| sizes(view, value).nth(axis).unwrap_or(1.0).max(1.0);
        let from_end = |value, back: usize| sizes(view, value).nth_back(back).unwrap_or(1.0).max(1.0);
        let outputs: f64 = node.results().map(count).sum();
        let flops = match node.op {
            Op::Convolution(conv) => {
                2.0 * outputs * count(node.operand(1))
                    / size(node.operand(1), conv.kernel_output_feature_dimension)
            }
            Op::DotGeneral(dot) => {
                let depth = dot.lhs_contracting_dimensions.iter().map(|&axis| size(node.operand(0), axis));
                2.0 * outputs * depth.product::<f64>()
            }
            Op::LiteConv2d(_) | Op::LiteFullyConnected(_) => {
                2.0 * outputs * count(node.operand(1)) / size(node.operand(1), 0)
            }
            Op::LiteDepthwiseConv2d(_) | Op::LiteConv3d(_) => {
                2.0 * outputs * count(node.operand(1)) / from_end(node.operand(1), 0)
            }
            Op::LiteTransposeConv(_) => {
                2.0 * count(node.operand(2)) * count(node.operand(1)) / from_end(node.operand(1), 0)
            }
            Op::LiteBatchMatmul(product) => 2.0 * outputs * from_end(node.operand(0), product.adj_x.into()),
            _ => match Category::of(node.op) {
                Category::Reduction => node.inputs().map(count).fold(outputs, f64::max),
                Category::Elementwise | Category::Activation => outputs,
                _ => 0.0,
            },
        };
        let bytes =
            |value| count(value) * view.full_type(value).as_tensor().map_or(0, |ty| ty.elem.size()) as f64;
        let stored = node.results().chain(node.inputs().filter(|&value| view.constant(value).is_some()));
        Work { flops, bytes: stored.map(bytes).sum() }
    }
}
