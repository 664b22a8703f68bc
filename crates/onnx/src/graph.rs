//! Graphs, subgraphs and local functions.

use crate::location;
use crate::proto::{attribute, function, graph, model, node, opset, tensor, value};
use crate::tensors::{Files, type_of, unknown_type};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;
use stepdown_ir::ops::{Constant, Opaque};
use stepdown_ir::{
    Attr, Attrs, Body, Builder, Dim, Elem, Function, Graph, Location, MAX_INLINED_OPS, MAX_NESTING, Place,
    Real, Result, Sorting, Tensor, Type, Value, Weight,
};
use stepdown_protobuf::{Message, Reader};

/// The oldest version of the standard operators that lowering knows.
const OLDEST_OPSET: i64 = 7;

type Names = FxHashMap<String, Value>;

/// What the nodes of the model's graph, or of one call of a function, have in common.
#[derive(Default)]
struct Context<'r> {
    opsets: FxHashMap<String, i64>,
    /// The attributes of the call, which the function's nodes may refer to.
    attributes: FxHashMap<String, Rc<Message<'r>>>,
    call: Location,
    depth: usize,
}

struct Importer<'r> {
    builder: Builder<'static>,
    files: &'r Files<'r>,
    /// By domain, name and overload.
    functions: FxHashMap<[String; 3], Rc<Message<'r>>>,
    /// The values of each open graph, innermost last. A function sees none but its own.
    scopes: Vec<Names>,
    nodes: usize,
    /// Of the values in the model's own graph.
    value_names: Vec<(Value, Arc<str>)>,
}

fn domain_name(domain: String) -> String {
    if matches!(domain.as_str(), "" | "ai.onnx") { "onnx".into() } else { domain }
}

fn opsets(message: &Message, field: u64) -> Result<FxHashMap<String, i64>> {
    let entry = |entry: Message| {
        Ok((domain_name(entry.text(opset::DOMAIN)?), entry.number(opset::VERSION).unwrap_or(0) as i64))
    };
    message.messages(field).map(|each| entry(each?)).collect()
}

pub fn read_model<'r>(reader: &'r Reader<'r>, files: &'r Files<'r>) -> Result<Graph> {
    let model = reader.root()?;
    let main = model.message(model::GRAPH)?.ok_or_else(|| model.invalid("the ONNX file holds no graph"))?;
    let context = Context { opsets: opsets(&model, model::OPSETS)?, ..Context::default() };
    if let Some(version) = context.opsets.get("onnx").filter(|&&version| version < OLDEST_OPSET) {
        let refusal = stepdown_ir::Error::unsupported(format!(
            "the model uses opset {version}; the oldest that is read is {OLDEST_OPSET}"
        ));
        return Err(refusal.help("upgrade it with onnx.version_converter.convert_version"));
    }
    let mut importer = Importer {
        builder: Builder::for_new_graph(),
        files,
        functions: FxHashMap::default(),
        scopes: Vec::new(),
        nodes: 0,
        value_names: Vec::new(),
    };
    for each in model.messages(model::FUNCTIONS) {
        let each = each?;
        let key = [
            domain_name(each.text(function::DOMAIN)?),
            each.text(function::NAME)?,
            each.text(function::OVERLOAD)?,
        ];
        importer.functions.insert(key, Rc::new(each));
    }

    let (body, inputs) = importer.graph(&main, &context)?;
    let outputs = main.messages(graph::OUTPUTS).map(|info| Ok(Some(info?.text(value::NAME)?.into())));
    importer.builder.add_function(Function {
        name: "main".into(),
        public: true,
        region: body.region,
        input_attrs: vec![Attrs::default(); inputs.len()],
        input_names: inputs.into_iter().map(|name| Some(name.into())).collect(),
        output_names: outputs.collect::<Result<_>>()?,
        channels_last: Vec::new(),
    });
    let mut graph = importer.builder.into_graph()?;
    graph.value_names = importer.value_names;
    Ok(graph)
}

impl<'r> Importer<'r> {
    /// The region of a graph, and the names of its parameters.
    fn graph(&mut self, message: &Message<'r>, context: &Context<'r>) -> Result<(Body, Vec<String>)> {
        let constants = message
            .messages(graph::INITIALIZERS)
            .map(|each| each.and_then(|each| Ok((each.text(tensor::NAME)?, each))));
        let constants = constants.collect::<Result<Vec<_>, _>>()?;
        let stored: rustc_hash::FxHashSet<&str> = constants.iter().map(|(name, _)| name.as_str()).collect();
        let (mut inputs, mut types) = (Vec::new(), Vec::new());
        for info in message.messages(graph::INPUTS) {
            let info = info?;
            let name = info.text(value::NAME)?;
            // Old exporters list every weight among the inputs too.
            if !stored.contains(name.as_str()) {
                types.push(type_of(&info, |axis| {
                    Some(Dim::symbol(&format!("input_{}_dim{axis}", inputs.len())))
                })?);
                inputs.push(name);
            }
        }
        let params = self.builder.open_region(&types)?;
        self.scopes.push(inputs.iter().cloned().zip(params).collect());
        for (name, data) in &constants {
            let place = Some(Place::Byte { offset: data.offset });
            self.builder.location =
                Arc::new(Location { path: Some(name.as_str().into()), source: None, place });
            let value = self.constant(self.files.weight(data)?)?;
            self.define(name.clone(), value);
        }

        let mut declared = FxHashMap::default();
        for info in message.messages(graph::VALUES).chain(message.messages(graph::OUTPUTS)) {
            let info = info?;
            declared.insert(info.text(value::NAME)?, type_of(&info, |_| None)?);
        }
        message.messages(graph::NODES).try_for_each(|each| self.node(&each?, context, &declared))?;
        let results =
            message.messages(graph::OUTPUTS).map(|info| self.named(&info?.text(value::NAME)?, message));
        let results = results.collect::<Result<Vec<_>>>()?;
        self.scopes.pop();
        self.builder.location = Arc::default();
        Ok((self.builder.close_region(&results)?, inputs))
    }

    fn define(&mut self, name: String, value: Value) {
        self.scopes.last_mut().expect("a graph is open").insert(name, value);
    }

    fn find(&self, name: &str) -> Option<Value> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name).copied())
    }

    fn named(&self, name: &str, user: &Message) -> Result<Value> {
        self.find(name).ok_or_else(|| {
            let error = user.invalid(format!("`{name}` is used before anything defines it"));
            error.help("nodes must be in topological order; onnx.checker.check_model tells more")
        })
    }

    fn constant(&mut self, weight: Option<Weight>) -> Result<Value> {
        Ok(match weight {
            Some(value) => self.builder.add(Constant { value }, &[], &[], &[])?,
            None => self.builder.add(
                Opaque { name: "onnx.Constant".into(), attrs: Attrs::default() },
                &[],
                &[],
                &[unknown_type()],
            )?,
        }[0])
    }

    fn node(
        &mut self,
        message: &Message<'r>,
        context: &Context<'r>,
        declared: &FxHashMap<String, Type>,
    ) -> Result<()> {
        self.nodes += 1;
        if self.nodes > MAX_INLINED_OPS {
            return Err(message.invalid(format!("the model passes the limit of {MAX_INLINED_OPS} nodes")));
        }
        let key = [
            domain_name(message.text(node::DOMAIN)?),
            message.text(node::KIND)?,
            message.text(node::OVERLOAD)?,
        ];
        let (location, outputs) =
            (location::of_node(message)?.called_from(&context.call), message.texts(node::OUTPUTS)?);
        // In a function, the name of an optional input that the call left out is not defined.
        let input = |name: &String| match context.depth > 0 || name.is_empty() {
            true => Ok(self.find(name).filter(|_| !name.is_empty())),
            false => self.named(name, message).map(Some),
        };
        let inputs = message.texts(node::INPUTS)?.iter().map(input).collect::<Result<Vec<_>>>()?;
        let mut attributes = Vec::new();
        for each in message.messages(node::ATTRIBUTES) {
            let each = Rc::new(each?);
            let (name, reference) = (each.text(attribute::NAME)?, each.text(attribute::REFERENCE)?);
            let given =
                if reference.is_empty() { Some(each) } else { context.attributes.get(&reference).cloned() };
            attributes.extend(given.map(|given| (name, given)));
        }

        let results = match self.functions.get(&key).cloned() {
            Some(function) => {
                let opsets =
                    context.opsets.clone().into_iter().chain(opsets(&function, function::OPSETS)?).collect();
                let attributes = attributes.into_iter().collect();
                self.call(
                    &function,
                    &inputs,
                    Context { opsets, attributes, call: location, depth: context.depth + 1 },
                )?
            }
            None => {
                let (mut attrs, bodies) = self.attributes(attributes, context)?;
                self.builder.location = Arc::new(location);
                if key[..2] == ["onnx", "Constant"] {
                    vec![self.constant(attrs.0.first().and_then(|(_, value)| constant_of(value)))?]
                } else {
                    let absent: Vec<Attr> = (0..)
                        .zip(&inputs)
                        .filter(|(_, input)| input.is_none())
                        .map(|(at, _)| Attr::Int(at))
                        .collect();
                    attrs.0.extend((!absent.is_empty()).then(|| ("absent".into(), Attr::List(absent))));
                    attrs.push("opset", Attr::Int(context.opsets.get(&key[0]).copied().unwrap_or(1)));
                    let op = Opaque { name: format!("{}.{}", key[0], key[1]).into(), attrs };
                    let types: Vec<Type> = outputs
                        .iter()
                        .map(|name| declared.get(name).cloned().unwrap_or_else(unknown_type))
                        .collect();
                    self.builder.add(
                        op,
                        &inputs.into_iter().flatten().collect::<Vec<_>>(),
                        &bodies,
                        &types,
                    )?
                }
            }
        };
        if context.depth == 0 && self.scopes.len() == 1 {
            let named = results.iter().zip(&outputs).filter(|(_, name)| !name.is_empty());
            self.value_names.extend(named.map(|(&value, name)| (value, name.as_str().into())));
        }
        outputs.into_iter().zip(results).for_each(|(name, value)| self.define(name, value));
        Ok(())
    }

    fn call(
        &mut self,
        function: &Message<'r>,
        inputs: &[Option<Value>],
        mut context: Context<'r>,
    ) -> Result<Vec<Value>> {
        if context.depth > MAX_NESTING {
            return Err(function
                .invalid(format!("local functions call themselves, or nest more than {MAX_NESTING} deep")));
        }
        for default in function.messages(function::DEFAULTS) {
            let default = default?;
            context.attributes.entry(default.text(attribute::NAME)?).or_insert(Rc::new(default));
        }
        let params = function
            .texts(function::INPUTS)?
            .into_iter()
            .zip(inputs)
            .filter_map(|(name, &input)| Some((name, input?)));
        let outer = std::mem::replace(&mut self.scopes, vec![params.collect()]);
        function
            .messages(function::NODES)
            .try_for_each(|each| self.node(&each?, &context, &FxHashMap::default()))?;
        let results =
            function.texts(function::OUTPUTS)?.iter().map(|name| self.named(name, function)).collect();
        self.scopes = outer;
        results
    }

    /// The plain attributes, and the graphs as regions: `then_branch` comes before `else_branch`.
    fn attributes(
        &mut self,
        mut given: Vec<(String, Rc<Message<'r>>)>,
        context: &Context<'r>,
    ) -> Result<(Attrs, Vec<Body>)> {
        given.order_by_key(|(name, _)| name == "else_branch");
        let (mut attrs, mut bodies) = (Attrs::default(), Vec::new());
        let float = |bits: u64| Attr::Float(Real(f32::from_bits(bits as u32).into()));
        for (name, message) in given {
            let value = match message.number(attribute::KIND).unwrap_or(0) {
                1 => float(message.number(attribute::FLOAT).unwrap_or(0)),
                2 => Attr::Int(message.number(attribute::INT).unwrap_or(0) as i64),
                3 => Attr::Text(message.text(attribute::TEXT)?.into()),
                4 => {
                    let weight = message
                        .message(attribute::TENSOR)?
                        .map(|data| self.files.weight(&data))
                        .transpose()?;
                    weight.flatten().map_or(Attr::Unit, Attr::Tensor)
                }
                5 => {
                    let subgraph = message
                        .message(attribute::GRAPH)?
                        .ok_or_else(|| message.invalid("a subgraph is missing"))?;
                    bodies.push(self.graph(&subgraph, context)?.0);
                    continue;
                }
                6 => Attr::List(message.numbers(attribute::FLOATS, 4)?.into_iter().map(float).collect()),
                7 => Attr::List(
                    message
                        .numbers(attribute::INTS, 0)?
                        .into_iter()
                        .map(|bits| Attr::Int(bits as i64))
                        .collect(),
                ),
                8 => Attr::List(
                    message
                        .texts(attribute::TEXTS)?
                        .into_iter()
                        .map(|text| Attr::Text(text.into()))
                        .collect(),
                ),
                _ => Attr::Unit,
            };
            attrs.push(name, value);
        }
        Ok((attrs, bodies))
    }
}

/// The value of a `Constant` node, whichever attribute gives it.
fn constant_of(value: &Attr) -> Option<Weight> {
    let (items, shape) = match value {
        Attr::Tensor(weight) => return Some(weight.clone()),
        Attr::List(items) => (items.as_slice(), vec![items.len()]),
        single => (std::slice::from_ref(single), Vec::new()),
    };
    let floats =
        items.iter().map(|item| if let Attr::Float(Real(number)) = item { Some(*number) } else { None });
    Some(Weight::dense(match items.iter().map(Attr::as_int).collect::<Option<Vec<i64>>>() {
        Some(integers) => Tensor::from_scalars(Elem::I64, shape, integers),
        None => Tensor::from_scalars(Elem::F32, shape, floats.collect::<Option<Vec<f64>>>()?),
    }))
}
