//! One ONNX or TensorFlow operator as a rule sees it: its operands by position, and its attributes with their defaults.

use crate::prelude::*;
use std::ops::RangeBounds;
use stepdown_ir::{Attr, Error, ErrorKind, Field, Real};

pub type Lowered<'e> = Result<Vec<Val<'e>>, Skip>;

pub struct Operator<'e> {
    pub edit: &'e Edit<'e>,
    pub node: Node<'e, Opaque>,
    /// The name without its domain.
    pub kind: &'e str,
    pub opset: i64,
    inputs: Vec<Option<Val<'e>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Onnx,
    TensorFlow,
}

impl Dialect {
    /// The name of `node`, if it is one of the `names` of this dialect.
    pub fn among<'g>(self, node: Node<'g>, names: &str) -> Option<&'g str> {
        let (dialect, name) = Dialect::of(node.op)?;
        (dialect == self && names.contains(name) && names.split(' ').any(|known| known == name))
            .then_some(name)
    }

    /// The dialect of `op`, and its name there: without a prefix, unless it is of another ONNX domain.
    pub fn of(op: &Op) -> Option<(Dialect, &str)> {
        let Op::Opaque(op) = op else { return None };
        match op.name.split_once('.')? {
            ("tf" | "tf_executor" | "tf_device", name) => Some((Dialect::TensorFlow, name)),
            ("onnx", name) => Some((Dialect::Onnx, name)),
            _ => op.attrs.get("opset").map(|_| (Dialect::Onnx, &*op.name)),
        }
    }
}

pub fn is_foreign(op: &Op) -> bool {
    Dialect::of(op).is_some()
}

/// Whether the types around `node` are settled: it is in a function, or in a subgraph that has been typed.
fn is_in_typed_region(node: Node) -> bool {
    node.parent().owner().is_none_or(|owner| !is_foreign(owner.op) || super::subgraphs::is_typed(owner))
}

/// Whether `node` can do nothing before an operator that it depends on is lowered.
pub fn is_waiting(node: Node) -> bool {
    let is_pending = |input| node.view.producer(input).is_some_and(|producer| is_foreign(producer.op));
    node.inputs().any(is_pending) || !is_in_typed_region(node)
}

/// Stops with an error in the model unless `holds`.
pub fn valid(holds: bool, problem: &str) -> Result<(), Skip> {
    if holds { Ok(()) } else { Err(Error::input(problem).into()) }
}

/// Whether operand `index` of the operator `name` may be a list of tensors, which is a tuple.
fn takes_list(name: &str, index: usize) -> bool {
    let is_sequence =
        name.starts_with("Sequence") && name != "SequenceConstruct" || name == "ConcatFromSequence";
    is_sequence && index == 0
        || ["TensorList", "TensorArray"].iter().any(|prefix| name.starts_with(prefix))
        || name.ends_with("Region")
}

/// Lowers `node` by `function`, if it is one of the `names` of `dialect`.
pub fn lower(
    node: Node,
    dialect: Dialect,
    names: &str,
    function: for<'e> fn(&Operator<'e>) -> Lowered<'e>,
) -> Outcome {
    let name = dialect.among(node, names).matched()?;
    if is_waiting(node) {
        return Err(Skip::Waiting);
    }
    for (index, ty) in node.inputs().map(|input| node.view.full_type(input)).enumerate() {
        match ty {
            Type::Tensor(ty) if !ty.dims().contains(&Dim::UNKNOWN) => {}
            Type::Tuple(_) if takes_list(name, index) => {}
            _ => {
                return Err(Skip::with_remedy(
                    format!(
                        "an operand of type {ty} has no known rank, or an element type that LiteRT lacks"
                    ),
                    "give every input a shape, when exporting or with --shape, and use numeric types of 8 bits or more",
                ));
            }
        }
    }
    let edit = Edit::at(node);
    let outcome = Operator::new(&edit, node.cast().matched()?)
        .and_then(|operator| function(&operator))
        .and_then(|mut results| {
            let mut further = node.results().skip(results.len());
            require!(
                further.all(|result| node.view.use_count(result) == 0),
                "only its first {} results can be computed",
                results.len()
            );
            results.resize_with(node.results().len(), || edit.scalar(Elem::Bool, 0));
            for (old, new) in node.results().zip(&results) {
                let (declared, actual) = (node.view.full_type(old), new.full_type());
                let is_counted_on = || {
                    node.view
                        .users(old)
                        .iter()
                        .any(|user| !is_foreign(user.op) && user.tag() != OpTag::Return)
                };
                if declared.as_tensor().is_some() && declared.meet(&actual).is_none() && is_counted_on() {
                    return Err(
                        Error::input(format!("it gives a {actual}, not the declared {declared}")).into()
                    );
                }
            }
            edit.replace_all(&results)
        });
    // Types that do not fit together are the model's fault here, not a rule's.
    outcome.map_err(|skip| match edit.failure().unwrap_or(skip) {
        Skip::Failed(error) if matches!(error.kind, ErrorKind::Input | ErrorKind::Internal) => {
            Error::input(format!("`{}` is not valid: {}", node.name(), error.diagnostics[0].message)).into()
        }
        other => other,
    })
}

impl<'e> Operator<'e> {
    fn new(edit: &'e Edit<'e>, node: Node<'e, Opaque>) -> Result<Operator<'e>, Skip> {
        let mut inputs: Vec<Option<Val>> = edit.operands().into_iter().map(Some).collect();
        for position in node.attrs.read::<Vec<usize>>("absent")? {
            inputs.insert(position.min(inputs.len()), None);
        }
        Ok(Operator::with_inputs(edit, node, inputs))
    }

    pub fn with_inputs(
        edit: &'e Edit<'e>,
        node: Node<'e, Opaque>,
        inputs: Vec<Option<Val<'e>>>,
    ) -> Operator<'e> {
        let opset = node.attrs.get("opset").and_then(Attr::as_int).unwrap_or(i64::MAX);
        Operator { edit, node, kind: node.op.name.rsplit('.').next().unwrap_or_default(), opset, inputs }
    }

    pub fn optional(&self, index: usize) -> Option<Val<'e>> {
        self.inputs.get(index).copied().flatten()
    }

    pub fn input(&self, index: usize) -> Result<Val<'e>, Skip> {
        self.ranked(index, ..)
    }

    pub fn ranked(&self, index: usize, ranks: impl RangeBounds<usize>) -> Result<Val<'e>, Skip> {
        let input = self.optional(index).ok_or_else(|| Error::input(format!("input {index} is missing")))?;
        require!(input.full_type().as_tensor().is_some(), "input {index} is a list, not a tensor");
        if !ranks.contains(&input.rank()) {
            return Err(Error::input(format!("input {index} cannot have rank {}", input.rank())).into());
        }
        Ok(input)
    }

    pub fn all_inputs(&self) -> Result<Vec<Val<'e>>, Skip> {
        (0..self.inputs.len().max(1)).map(|index| self.input(index)).collect()
    }

    /// Whether anything reads result `index`.
    pub fn wants(&self, index: usize) -> bool {
        self.node.results().nth(index).is_some_and(|result| self.node.view.use_count(result) > 0)
    }

    pub fn attr<T: Field>(&self, name: &str) -> Option<T> {
        self.node.attrs.get(name)?;
        self.node.attrs.read(name).map_err(|error| self.edit.fail(error)).ok()
    }

    pub fn int(&self, name: &str, default: i64) -> i64 {
        self.attr(name).unwrap_or(default)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.int(name, 0) != 0
    }

    pub fn float(&self, name: &str, default: f64) -> f64 {
        self.attr::<Real>(name).map_or(default, |real| real.0)
    }

    pub fn text(&self, name: &str, default: &'e str) -> &'e str {
        self.node.op.attrs.get(name).and_then(Attr::as_str).unwrap_or(default)
    }

    /// A count or size that must be given, and be positive.
    pub fn positive(&self, name: &str, default: i64) -> Result<i64, Skip> {
        let value = self.int(name, default);
        valid((1..=stepdown_ir::MAX_ELEMENTS).contains(&value), &format!("`{name}` must be positive"))?;
        Ok(value)
    }

    /// A list of `length` entries, each `default` if it is left out.
    pub fn list(&self, name: &str, length: usize, default: i64) -> Result<Vec<i64>, Skip> {
        let list =
            self.attr::<Vec<i64>>(name).filter(|list| !list.is_empty()).unwrap_or(vec![default; length]);
        let in_range =
            list.iter().all(|&entry| entry.abs_diff(0) <= i32::MAX as u64 && (default == 0 || entry > 0));
        valid(
            list.len() == length && in_range,
            &format!("`{name}` must have {length} entries, all in range"),
        )?;
        Ok(list)
    }

    pub fn unknown(&self, name: &str) -> Skip {
        Skip::refused(format!("its `{name}` is `{}`, which is not known", self.text(name, "")))
    }

    fn not_constant(&self, name: &str) -> Skip {
        Skip::with_remedy(
            format!("its `{name}` depends on the data, not only on shapes"),
            "make it a constant when exporting",
        )
    }

    /// Integers that older opsets give as the attribute `name`, and newer ones as input `index`.
    pub fn sizes(&self, index: usize, name: &str) -> Result<Option<Vec<Dim>>, Skip> {
        match self.optional(index) {
            Some(input) => input.sizes().map(Some).ok_or_else(|| self.not_constant(name)),
            None => Ok(self.attr(name)),
        }
    }

    pub fn required_sizes(&self, index: usize, name: &str) -> Result<Vec<Dim>, Skip> {
        self.sizes(index, name)?.ok_or_else(|| Error::input(format!("`{name}` is missing")).into())
    }

    pub fn integers(&self, index: usize, name: &str) -> Result<Option<Vec<i64>>, Skip> {
        let constants = |sizes: Vec<Dim>| sizes.iter().map(|size| size.constant()).collect::<Option<_>>();
        self.sizes(index, name)?
            .map(|sizes| constants(sizes).ok_or_else(|| Skip::symbolic(&format!("its `{name}`"))))
            .transpose()
    }

    /// One integer, as input `index` or as the attribute `name`.
    pub fn integer(&self, index: usize, name: &str, default: i64) -> Result<i64, Skip> {
        match self.optional(index) {
            Some(_) => {
                Ok(self.integers(index, name)?.and_then(|values| values.first().copied()).unwrap_or(default))
            }
            None => Ok(self.int(name, default)),
        }
    }

    /// The numbers in input `index`; none if it is absent or empty.
    pub fn numbers(&self, index: usize, name: &str) -> Result<Vec<f64>, Skip> {
        let Some(input) = self.optional(index) else {
            return Ok(self.attr::<Vec<Real>>(name).unwrap_or_default().iter().map(|real| real.0).collect());
        };
        let data =
            input.weight().and_then(|weight| small_data(&weight)).ok_or_else(|| self.not_constant(name))?;
        Ok(data.scalars().map(Scalar::to_f64).collect())
    }

    /// An axis that may count from the end.
    pub fn axis(&self, axis: i64, rank: usize) -> Result<usize, Skip> {
        valid(
            (-(rank as i64)..rank as i64).contains(&axis),
            &format!("a tensor of rank {rank} has no axis {axis}"),
        )?;
        Ok(axis.rem_euclid(rank as i64) as usize)
    }

    /// The distinct axes in input `index` or the attribute `axes`.
    pub fn axes(&self, index: usize, rank: usize) -> Result<Option<Axes>, Skip> {
        let Some(given) = self.integers(index, "axes")? else { return Ok(None) };
        let axes = given.iter().map(|&axis| self.axis(axis, rank)).collect::<Result<Axes, _>>()?;
        valid(other_axes(rank, &axes).len() + axes.len() == rank, "an axis is named twice")?;
        Ok(Some(axes))
    }

    pub fn elem(&self, name: &str, default: Elem) -> Result<Elem, Skip> {
        let Some(code) = self.attr::<i64>(name).filter(|&code| code != 0) else { return Ok(default) };
        onnx_elem(code)
            .ok_or_else(|| Skip::refused(format!("LiteRT does not compute in ONNX's element type {code}")))
    }
}
