//! From the syntax tree to a graph.

mod general;
mod names;
mod spelling;
mod tensorflow;

pub use names::NAME_ATTR;
pub use spelling::is_known;

use crate::syntax::{Block, Module, Operation, ValueId, is_terminator, take_attr};
use std::mem::take;
use std::sync::Arc;
use stepdown_ir::ops::Opaque;
use stepdown_ir::ops::lite::{FILE_OPERATORS, KERNEL_OPTIONS};
use stepdown_ir::{
    Attr, Attrs, Body, Builder, Elem, Error, Function, Graph, Op, Result, Type, TypeError, Value, Weight,
};

struct Reader {
    module: Module,
    builder: Builder<'static>,
    /// By `ValueId`.
    values: Vec<Option<Value>>,
    attrs: Attrs,
}

/// An op whose operands and regions are in the graph already.
struct Parts {
    name: Arc<str>,
    attrs: Attrs,
    operands: Vec<Value>,
    bodies: Vec<Body>,
    results: Vec<Type>,
}

pub fn graph(mut module: Module) -> Result<Graph> {
    let mut ops = take(&mut module.ops);
    tensorflow::unwrap(&mut module, &mut ops);
    let values = vec![None; module.types.len()];
    let mut reader = Reader { module, builder: Builder::for_new_graph(), values, attrs: Attrs::default() };
    reader.module_items(ops)?;
    let mut graph = reader.builder.into_graph()?;
    if graph.source().functions().next().is_none() {
        return Err(Error::input("the file holds no function").help("a model is a `func.func @main`"));
    }
    graph.attrs = reader.attrs;
    Ok(graph)
}

fn list_attr(attrs: &mut Attrs, name: &str) -> Vec<Attr> {
    if let Some(Attr::List(items)) = take_attr(attrs, name) { items } else { Vec::new() }
}

fn type_list(attr: Option<&Attr>) -> Option<Vec<Type>> {
    let Attr::List(items) = attr? else { return None };
    items.iter().map(|item| if let Attr::Type(ty) = item { Some(ty.clone()) } else { None }).collect()
}

impl Reader {
    fn module_items(&mut self, ops: Vec<Operation>) -> Result<()> {
        for mut op in ops {
            let place = op.place;
            if op.is_function() {
                self.function(op).map_err(|error| error.at(place))?;
            } else if op.name.ends_with(".module") {
                let is_symbol = |key: &str| matches!(key, "sym_name" | "sym_visibility");
                self.attrs.0.extend(op.attrs.0.into_iter().filter(|(key, _)| !is_symbol(key)));
                op.regions.into_iter().try_for_each(|block| self.module_items(block.ops))?;
            } else {
                let symbol = take_attr(&mut op.attrs, "sym_name");
                let symbol = Arc::from(symbol.as_ref().and_then(Attr::as_str).unwrap_or_default());
                let attrs = if &*op.name == "sdy.mesh" { spelling::mesh_axes(&op.attrs) } else { op.attrs };
                match self.attrs.0.iter_mut().find(|(key, _)| *key == op.name) {
                    Some((_, Attr::Dict(known))) => known.push(symbol, Attr::Dict(attrs)),
                    _ => self.attrs.push(op.name, Attr::Dict(Attrs(vec![(symbol, Attr::Dict(attrs))]))),
                }
            }
        }
        Ok(())
    }

    fn function(&mut self, mut op: Operation) -> Result<()> {
        let name: Arc<str> = op.symbol().ok_or_else(|| Error::input("a function has no name"))?.into();
        let visibility = op.attrs.get("sym_visibility").and_then(Attr::as_str);
        let mut public = !matches!(visibility, Some("private" | "nested"));
        let signature = list_attr(&mut op.attrs, "function_type");
        let (params, results) = (type_list(signature.first()), type_list(signature.get(1)));
        let mut block = op.regions.pop().unwrap_or_default();
        if block.ops.is_empty() && block.params.is_empty() {
            public = false;
            block = self.external_body(&op, params.unwrap_or_default(), results.clone().unwrap_or_default());
        }

        let returned = block.ops.last().filter(|last| is_terminator(&last.name));
        let actual = returned.map(|last| self.types(&last.operands)).unwrap_or_default();
        let is_comparable = block.ops.iter().all(|op| &*op.name != "builtin.block")
            && actual.iter().all(|ty| ty.as_tensor().is_some());
        if let Some(declared) =
            results.filter(|declared| is_comparable && Type::meet_all(declared, &actual).is_none())
        {
            let (declared, actual) = (Type::list(&declared), Type::list(&actual));
            let error = Error::input(format!("@{name} returns ({actual}), not the declared ({declared})"));
            return Err(error.at(returned.map_or(op.place, |last| last.place)));
        }

        let mut dicts = |name: &str, count: usize| {
            let dict = |attr: Attr| if let Attr::Dict(attrs) = attr { attrs } else { Attrs::default() };
            let mut dicts: Vec<Attrs> = list_attr(&mut op.attrs, name).into_iter().map(dict).collect();
            dicts.resize(count, Attrs::default());
            dicts
        };
        let (mut input_attrs, mut output_attrs) =
            (dicts("arg_attrs", block.params.len()), dicts("res_attrs", actual.len()));
        let mut located = |&(_, loc)| self.module.locations.name(loc).filter(|_| public);
        let located: Vec<_> = block.params.iter().map(&mut located).collect();
        let input_names = names::of_inputs(&op.attrs, &mut input_attrs, &located);
        let output_names = names::of_outputs(&op.attrs, &mut output_attrs);
        let region = self.region(block)?.region;
        self.builder.add_function(Function {
            name,
            public,
            region,
            input_names,
            output_names,
            input_attrs,
            channels_last: Vec::new(),
        });
        Ok(())
    }

    /// A function that is only declared gets one opaque op, so that calls to it can be shown.
    fn external_body(&mut self, function: &Operation, params: Vec<Type>, results: Vec<Type>) -> Block {
        let mut values =
            |types: Vec<Type>| types.into_iter().map(|ty| self.module.new_value(ty)).collect::<Vec<_>>();
        let (operands, results) = (values(params), values(results));
        self.values.resize(self.module.types.len(), None);
        let params = operands.iter().map(|&value| (value, function.loc)).collect();
        let end = Operation { operands: results.clone(), ..Operation::new("func.return", function.place) };
        let body = Operation { operands, results, ..Operation::new("func.external", function.place) };
        Block { params, ops: vec![body, end] }
    }

    fn types(&self, values: &[ValueId]) -> Vec<Type> {
        values.iter().map(|&value| self.module.types[value].clone()).collect()
    }

    fn operands(&self, op: &Operation) -> Result<Vec<Value>> {
        let early = || Error::input(format!("{} uses a value before it is defined", op.name)).at(op.place);
        op.operands.iter().map(|&value| self.values[value].ok_or_else(early)).collect()
    }

    fn locate(&mut self, op: &Operation) {
        self.builder.location = Arc::new(self.module.locations.resolve(op.loc, op.place));
    }

    fn bind(&mut self, ids: &[ValueId], values: Vec<Value>) {
        ids.iter().zip(values).for_each(|(&id, value)| self.values[id] = Some(value));
    }

    fn region(&mut self, mut block: Block) -> Result<Body> {
        let ids: Vec<ValueId> = block.params.iter().map(|&(value, _)| value).collect();
        let params = self.builder.open_region(&self.types(&ids))?;
        self.bind(&ids, params);
        let terminator = block.ops.pop_if(|last| is_terminator(&last.name) && last.results.is_empty());
        for op in block.ops {
            let place = op.place;
            self.op(op).map_err(|error| error.at(place))?;
        }
        let mut results = Vec::new();
        if let Some(terminator) = terminator {
            self.locate(&terminator);
            results = self.operands(&terminator)?;
        }
        Ok(self.builder.close_region(&results)?)
    }

    fn op(&mut self, mut op: Operation) -> Result<()> {
        let (operands, results) = (self.operands(&op)?, self.types(&op.results));
        let regions = take(&mut op.regions);
        let bodies = regions.into_iter().map(|block| self.region(block)).collect::<Result<_>>()?;
        self.locate(&op);
        let mut parts = Parts { name: op.name, attrs: op.attrs, operands, bodies, results };
        if let ("tf.Const", Some(Attr::Tensor(value)), [], [_]) =
            (&*parts.name, parts.attrs.get("value"), &parts.operands[..], &parts.results[..])
        {
            (parts.results, parts.name) = (vec![value.ty().into()], "stablehlo.constant".into());
        }
        // The values of an unsigned type are written as signless integers of the same bits.
        if let ("tfl.pseudo_qconst", Some(Attr::Tensor(value)), [Type::Tensor(ty)]) =
            (&*parts.name, parts.attrs.get("value"), &parts.results[..])
            && (value.elem(), ty.elem) == (Elem::I8, Elem::U8)
        {
            let value = Weight::dense(value.read()?.reinterpreted(ty.elem));
            parts.attrs = Attrs(vec![("value".into(), Attr::Tensor(value))]);
        }
        spelling::respell(&mut parts.name, &mut parts.attrs);
        let values = self.add(parts).map_err(|error| {
            let mut error = Error::from(error);
            error.diagnostics[0].location = (*self.builder.location).clone();
            error
        })?;
        if values.len() != op.results.len() {
            return Err(Error::input(format!(
                "this op has {} results, not {}",
                values.len(),
                op.results.len()
            )));
        }
        self.bind(&op.results, values);
        Ok(())
    }

    fn add(&mut self, mut parts: Parts) -> Result<Vec<Value>, TypeError> {
        let operand_types = parts.operands.iter().map(|&value| self.builder.full_type(value));
        // Artifacts that mix dialects cast between VHLO's types and the builtin ones, which are the same here.
        if &*parts.name == "builtin.unrealized_conversion_cast" && operand_types.clone().eq(&parts.results) {
            return Ok(parts.operands);
        }
        let has_only_tensors = operand_types.chain(&parts.results).all(|ty| ty.as_tensor().is_some());
        if has_only_tensors && let Some(values) = general::rewrite(&mut self.builder, &mut parts)? {
            return Ok(values);
        }
        let Parts { name, attrs, operands, bodies, results } = parts;
        let elem = |ty: Option<&Type>| ty.and_then(Type::as_tensor).map(|ty| ty.elem);
        let widens =
            elem(operands.first().map(|&value| self.builder.full_type(value))) != elem(results.first());
        let last = operands.last().and_then(|&value| self.builder.full_type(value).as_tensor());
        let starts_from_many = last.is_some_and(|initial| initial.rank() > 0);
        let chooses_kernel = self.attrs.get(FILE_OPERATORS).is_some()
            && KERNEL_OPTIONS.iter().any(|key| attrs.get(key).is_some());
        let typed = match Op::from_attrs(&name, attrs.clone()) {
            Ok(op) if op.takes_only_tensors() && !has_only_tensors => None,
            Ok(_) if chooses_kernel => None,
            Ok(op) if spelling::loses_meaning(&op, &attrs, &bodies) => None,
            op => Some(op.and_then(|op| self.builder.add(op, &operands, &bodies, &results))),
        };
        // StableHLO allows more forms of these than the table does, and so do other tools' `tfl` ops.
        let is_lenient = match &*name {
            "stablehlo.dynamic_conv" | "stablehlo.rng_bit_generator" => true,
            "stablehlo.select_and_scatter" if widens => true,
            "stablehlo.reduce" if starts_from_many => true,
            _ => name.starts_with("tfl.") || !has_only_tensors,
        };
        match typed {
            Some(added) if added.is_ok() || !is_lenient => added,
            _ => self.builder.add(Opaque { name, attrs }, &operands, &bodies, &results),
        }
    }
}
