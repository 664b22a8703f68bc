//! From nodes to ops.

use crate::File;
use crate::nodes::{Attributes, Edge, Library, Node, Scope};
use crate::proto::{attribute, graph, tensor};
use crate::tensors::{dims_of, spelled, type_of, weight};
use crate::variables::Variables;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use stepdown_ir::ops::{Constant, Opaque};
use stepdown_ir::{
    Attr, Attrs, Body, Builder, Dim, Elem, Function, Location, MAX_INLINED_OPS, MAX_NESTING, Real, Result,
    Sorting, Type, Value, Weight,
};
use stepdown_protobuf::Message;

/// What the model takes and gives under one name.
pub struct Signature {
    pub key: String,
    pub inputs: Vec<(String, Edge, Type)>,
    pub outputs: Vec<(String, Edge)>,
    /// Nodes that no output needs, but at which the model may be cut.
    pub spare: Vec<usize>,
}

pub struct Importer<'a, 'r> {
    pub builder: Builder<'static>,
    file: &'a File,
    library: &'a Library<'r>,
    variables: Variables<'a>,
    nodes: usize,
    depth: usize,
}

/// The values of one scope, in one call of it.
#[derive(Default)]
struct Frame {
    values: FxHashMap<Edge, Value>,
    /// What stands for the control edges from a node.
    controls: FxHashMap<usize, Value>,
    /// What joins the two halves of a `NextIteration`.
    tokens: FxHashMap<usize, Value>,
    call: Location,
}

impl Frame {
    fn read(&self, edges: &[Edge], user: &Message) -> Result<Vec<Value>> {
        let missing = || user.invalid("a node is asked for a result that it does not have");
        edges.iter().map(|edge| self.values.get(edge).copied().ok_or_else(missing)).collect()
    }
}

fn opaque_type(text: &str) -> Type {
    Type::Opaque(text.into())
}

impl<'a, 'r> Importer<'a, 'r> {
    pub fn new(file: &'a File, library: &'a Library<'r>, variables: Variables<'a>) -> Self {
        Importer { builder: Builder::for_new_graph(), file, library, variables, nodes: 0, depth: 0 }
    }

    pub fn signature(&mut self, graph: &Scope<'r>, message: &Message, signature: Signature) -> Result<()> {
        let typed = |(index, (.., ty)): (usize, &(String, Edge, Type))| {
            let Type::Tensor(ty) = ty else { return ty.clone() };
            let named = |(axis, &dim)| {
                if dim == Dim::UNKNOWN { Dim::symbol(&format!("input_{index}_dim{axis}")) } else { dim }
            };
            ty.with_dims(ty.dims().iter().enumerate().map(named)).into()
        };
        let params =
            self.builder.open_region(&signature.inputs.iter().enumerate().map(typed).collect::<Vec<_>>())?;
        let values = signature.inputs.iter().map(|&(_, edge, _)| edge).zip(params).collect();
        let (names, outputs): (Vec<String>, Vec<Edge>) = signature.outputs.into_iter().unzip();
        let results =
            self.scope(graph, message, Frame { values, ..Frame::default() }, &outputs, &signature.spare)?;
        self.builder.location = Arc::default();
        let region = self.builder.close_region(&results)?.region;
        // In old graphs, an empty shape is also how an unknown one is written.
        let is_old = message
            .message(graph::VERSIONS)?
            .and_then(|versions| versions.number(graph::PRODUCER))
            .unwrap_or(0)
            < 22;
        let marks = |(.., ty): &(String, Edge, Type)| {
            let is_open = is_old && ty.as_tensor().is_some_and(|ty| ty.rank() == 0);
            Attrs(Vec::from_iter(is_open.then(|| ("tf.any_rank".into(), Attr::Unit))))
        };
        self.builder.add_function(Function {
            name: if signature.key == "serving_default" { "main" } else { &signature.key }.into(),
            public: true,
            region,
            input_attrs: signature.inputs.iter().map(marks).collect(),
            input_names: signature.inputs.into_iter().map(|(name, ..)| Some(name.into())).collect(),
            output_names: names.into_iter().map(|name| Some(name.into())).collect(),
            channels_last: Vec::new(),
        });
        Ok(())
    }

    fn scope(
        &mut self,
        scope: &Scope<'r>,
        at: &Message,
        mut frame: Frame,
        results: &[Edge],
        others: &[usize],
    ) -> Result<Vec<Value>> {
        let roots = results.iter().filter_map(|&edge| scope.index_of(edge)).chain(others.iter().copied());
        let is_given =
            |index: usize| scope.nodes[index].used <= 1 && frame.values.contains_key(&Edge::Result(index, 0));
        let order = scope.order(roots.collect(), is_given)?;
        for &index in order.iter().filter(|&&index| scope.nodes[index].op.ends_with("NextIteration")) {
            let node = &scope.nodes[index];
            let types = [
                node.result_types(&node.attributes()?, 1)?.swap_remove(0),
                opaque_type("!tf_executor.token"),
            ];
            self.builder.location = Arc::new(self.locate(node, &frame));
            let values = self.add("tf_executor.NextIteration.Source", Attrs::default(), &[], &[], &types)?;
            frame.values.insert(Edge::Result(index, 0), values[0]);
            frame.tokens.insert(index, values[1]);
        }
        for index in order {
            for (result, value) in self.node(scope, index, &mut frame)?.into_iter().enumerate() {
                frame.values.entry(Edge::Result(index, result)).or_insert(value);
            }
        }
        frame.read(results, at)
    }

    fn locate(&self, node: &Node, frame: &Frame) -> Location {
        let place = Some(self.file.place(node.message.offset));
        Location { path: Some(node.name.as_str().into()), source: None, place }.called_from(&frame.call)
    }

    fn add(
        &mut self,
        name: &str,
        attrs: Attrs,
        operands: &[Value],
        bodies: &[Body],
        types: &[Type],
    ) -> Result<Vec<Value>> {
        Ok(self.builder.add(Opaque { name: name.into(), attrs }, operands, bodies, types)?)
    }

    fn call(
        &mut self,
        function: &Scope<'r>,
        arguments: &[Value],
        call: Location,
        at: &Message,
    ) -> Result<Vec<Value>> {
        if self.depth == MAX_NESTING {
            return Err(
                at.invalid(format!("functions call themselves, or nest more than {MAX_NESTING} deep"))
            );
        }
        let values = (0..).map(Edge::Argument).zip(arguments.iter().copied()).collect();
        self.depth += 1;
        let results = self.scope(
            function,
            at,
            Frame { values, call, ..Frame::default() },
            &function.returns,
            &function.effects,
        );
        self.depth -= 1;
        results
    }

    fn node(&mut self, scope: &Scope<'r>, index: usize, frame: &mut Frame) -> Result<Vec<Value>> {
        let node = &scope.nodes[index];
        // An edge may name any result, and then all those before it are made too.
        self.nodes += node.result_count().max(1);
        if self.nodes > MAX_INLINED_OPS {
            return Err(node
                .message
                .invalid(format!("the model passes the limit of {MAX_INLINED_OPS} nodes")));
        }
        let (attributes, location) = (node.attributes()?, self.locate(node, frame));
        let mut operands = frame.read(&node.inputs, &node.message)?;
        let controls: Vec<Value> =
            node.controls.iter().filter_map(|first| frame.controls.get(first).copied()).collect();
        let control = (scope.has_switches && node.is_awaited).then(|| opaque_type("!tf_executor.control"));

        if let Some(function) = self.library.callee(node, &attributes)? {
            // The name of a call says nothing, but the scope that it is in does.
            let path = location
                .path
                .as_deref()
                .and_then(|path| path.rsplit_once('/'))
                .map(|(scope, _)| scope.into());
            let results = self.call(function, &operands, Location { path, ..location }, &node.message)?;
            if let Some(ty) = control {
                let done =
                    self.add("tf.NoOp", Attrs::default(), &[operands, controls].concat(), &[], &[ty])?;
                frame.controls.insert(index, done[0]);
            }
            return Ok(results);
        }

        let (attrs, bodies) = self.attributes(&attributes, &frame.call)?;
        self.builder.location = Arc::new(location);
        let value = match (&*node.op, attrs.get("value")) {
            ("Const", Some(Attr::Tensor(value))) if controls.is_empty() && control.is_none() => {
                Some(value.clone())
            }
            ("VarHandleOp" | "Variable" | "VariableV2", _) if self.depth == 0 => {
                self.variables.value(index)?
            }
            _ => None,
        };
        if let Some(value) = value {
            return Ok(self.builder.add(Constant { value }, &[], &[], &[])?);
        }
        let op = node.op.strip_prefix("Ref").unwrap_or(&node.op);
        let is_dataflow = matches!(op, "Enter" | "Exit" | "LoopCond" | "Merge" | "Switch" | "_SwitchN");
        let least = bodies.last().map_or(
            usize::from(is_dataflow || matches!(op, "Identity" | "CheckNumerics" | "Print")),
            |body| self.builder.result_types(body.region).len(),
        );
        let mut types = node.result_types(&attributes, least)?;
        let name = match frame.tokens.get(&index) {
            Some(&token) => {
                operands.insert(0, token);
                types.clear();
                "tf_executor.NextIteration.Sink".into()
            }
            _ if is_dataflow => {
                format!("tf_executor.{op}")
            }
            _ => format!("tf.{}", node.op),
        };
        let count = types.len();
        types.extend(control);
        let mut results = self.add(&name, attrs, &[operands, controls].concat(), &bodies, &types)?;
        frame.controls.extend(results.drain(count..).map(|control| (index, control)));
        Ok(results)
    }

    /// The plain attributes, and the functions as regions: a condition before its body, `then` before `else`.
    fn attributes(&mut self, attributes: &Attributes, call: &Location) -> Result<(Attrs, Vec<Body>)> {
        let mut given: Vec<_> = attributes.0.iter().filter(|(name, _)| !name.starts_with('_')).collect();
        given.order_by_key(|&(name, _)| (matches!(&**name, "body" | "else_branch"), name));
        let (mut attrs, mut bodies) = (Attrs::default(), Vec::new());
        for (name, value) in given {
            let list = value.message(attribute::LIST)?;
            let references = list.iter().flat_map(|list| list.messages(attribute::FUNCTIONS));
            for reference in references.chain(value.messages(attribute::FUNCTION)) {
                let reference = reference?;
                let function = self.library.named_by(&reference)?;
                let types: Vec<Type> = function.arguments.iter().map(|elem| type_of(elem, None)).collect();
                let params = self.builder.open_region(&types)?;
                let results = self.call(function, &params, call.clone(), &reference)?;
                bodies.push(self.builder.close_region(&results)?);
            }
            let attr = match (&list, value.ranges(attribute::TEXT).last()) {
                (Some(list), _) => Some(self.items(list)?).filter(|items| !items.is_empty()).map(Attr::List),
                // The bytecode of an `XlaCallModule`.
                (_, Some(bytes)) if name == "module" => {
                    let size = (bytes.end - bytes.start)
                        .try_into()
                        .map_err(|_| value.invalid("a module is too large"))?;
                    Some(Attr::Tensor(Weight::stored(
                        Elem::U8,
                        vec![size],
                        self.file.source.clone(),
                        bytes.start,
                    )?))
                }
                _ => self.items(value)?.pop(),
            };
            attrs.0.extend(attr.map(|attr| (name.as_str().into(), attr)));
        }
        Ok((attrs, bodies))
    }

    /// The value of an attribute, or the entries of a list. Element types are left out, as the results show them.
    fn items(&self, message: &Message) -> Result<Vec<Attr>> {
        let text = |text: String| Attr::Text(text.into());
        let mut items: Vec<Attr> = message.texts(attribute::TEXT)?.into_iter().map(text).collect();
        items.extend(message.numbers(attribute::INT, 0)?.iter().map(|&bits| Attr::Int(bits as i64)));
        let floats = message.numbers(attribute::FLOAT, 4)?;
        items.extend(floats.iter().map(|&bits| Attr::Float(Real(f32::from_bits(bits as u32).into()))));
        items.extend(message.numbers(attribute::BOOL, 0)?.iter().map(|&bits| Attr::Bool(bits != 0)));
        for shape in message.messages(attribute::SHAPE) {
            let sizes = spelled(dims_of(Some(shape?))?.as_deref());
            items.push(Attr::Opaque(format!("#tf_type.shape<{}>", sizes.trim_end_matches('x')).into()));
        }
        for data in message.messages(attribute::TENSOR) {
            const SHOWN: usize = 8;
            let data = data?;
            items.push(match weight(&data, &self.file.source)? {
                Some(weight) => Attr::Tensor(weight),
                None => Attr::List(data.texts(tensor::TEXTS)?.into_iter().take(SHOWN).map(text).collect()),
            });
        }
        Ok(items)
    }
}
