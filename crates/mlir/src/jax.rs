//! JAX's calling convention, and the container that `Exported.serialize()` writes.

use crate::location::LocId;
use crate::syntax::{Module, Operation, take_attr};
use crate::{bytecode, parse_dim};
use std::sync::Arc;
use stepdown_flat::{Buffer, Table};
use stepdown_ir::{Attr, Attrs, Dim, Elem, Error, Result, Scalar, Source, TensorType, Type, Weight};

const IN_TREE: u16 = 2;
const IN_AVALS: u16 = 3;
const PLATFORMS: u16 = 9;
const MODULE: u16 = 13;
const KEPT_ARGUMENTS: u16 = 15;
const SHARED_AVALS: u16 = 19;
const IN_AVAL_INDICES: u16 = 22;

/// The container has no identifier, but starts with the small offset of its root table.
pub fn is_exported(start: &[u8]) -> bool {
    matches!(start, [root @ 8..=255, 0, 0, 0, ..] if root % 4 == 0)
}

pub fn parse_exported(source: Arc<dyn Source>) -> Result<Module> {
    let buffer = Buffer::new(&*source);
    let root = buffer.root()?;
    let artifact = root.byte_range(MODULE)?;
    if artifact.is_empty() {
        return Err(Error::input("the file is a FlatBuffer, but neither a JAX export nor a .tflite"));
    }
    let mut module = bytecode::parse(source.clone(), artifact)?;
    let platform = root.texts(PLATFORMS)?.iter().position(|platform| platform == "cpu");
    apply_convention(&mut module, platform.unwrap_or(0));

    let (shared, indices) = (root.tables(SHARED_AVALS)?, root.values::<u32>(IN_AVAL_INDICES)?);
    let avals: Option<Vec<Table>> = match shared.is_empty() {
        true => Some(root.tables(IN_AVALS)?),
        false => indices.iter().map(|&index| shared.get(index as usize).copied()).collect(),
    };
    let types = avals.ok_or_else(inconsistent)?.into_iter().map(type_of).collect::<Result<Vec<_>>>()?;
    let mut paths = Vec::new();
    for (tree, name) in
        root.table(IN_TREE)?.map(children).transpose()?.into_iter().flatten().zip(["args", "kwargs"])
    {
        leaf_paths(tree, name.into(), &mut paths)?;
    }
    restore_arguments(&mut module, types, paths, &root.values(KEPT_ARGUMENTS)?).ok_or_else(inconsistent)?;
    Ok(module)
}

fn inconsistent() -> Error {
    Error::input("the JAX export is damaged: its list of arguments does not fit its module")
}

fn type_of(aval: Table) -> Result<Type> {
    use Elem::*;
    const SHAPE: u16 = 1;
    const DTYPE: u16 = 2;
    let dims: Vec<Dim> =
        aval.texts(SHAPE)?.iter().map(|size| parse_dim(size).unwrap_or(Dim::UNKNOWN)).collect();
    let code: u8 = aval.scalar_or_zero(DTYPE)?;
    let elems = [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64, C64];
    Ok(match elems.get(usize::from(code)).or((code == 14).then_some(&BF16)) {
        Some(&elem) => TensorType::new(elem, dims).into(),
        None => Type::Opaque(format!("!jax.dtype<{code}>").into()),
    })
}

fn children(tree: Table) -> std::io::Result<Vec<Table>> {
    tree.tables(1)
}

/// The path of each leaf, such as `kwargs['mask']`.
fn leaf_paths(tree: Table, path: String, paths: &mut Vec<String>) -> Result<()> {
    const KIND: u16 = 0;
    const KEYS: u16 = 2;
    const LEAF: u8 = 0;
    const MAX_PATH: usize = 2048;
    if path.len() > MAX_PATH || paths.len() > u16::MAX.into() {
        return Err(inconsistent());
    }
    if tree.scalar_or_zero::<u8>(KIND)? == LEAF {
        paths.push(path);
        return Ok(());
    }
    let keys = tree.texts(KEYS)?;
    children(tree)?.into_iter().enumerate().try_for_each(|(index, child)| {
        let key = keys.get(index).map_or_else(|| index.to_string(), |key| format!("'{key}'"));
        leaf_paths(child, format!("{path}[{key}]"), paths)
    })
}

fn function<'m>(ops: &'m mut [Operation], name: &str) -> Option<&'m mut Operation> {
    ops.iter_mut().find_map(|op| match op.is_function() {
        true => (op.symbol() == Some(name)).then_some(op),
        false => function(&mut op.regions.first_mut()?.ops, name),
    })
}

/// Removes the attributes of a function's parameters, and gives one dictionary for each.
fn take_arg_attrs(function: &mut Operation) -> Vec<Attr> {
    let mut attrs = if let Some(Attr::List(attrs)) = take_attr(&mut function.attrs, "arg_attrs") {
        attrs
    } else {
        Vec::new()
    };
    attrs.resize(function.regions.first().map_or(0, |body| body.params.len()), Attr::Dict(Attrs::default()));
    attrs
}

/// Gives `main` the arguments that JAX dropped as unused, and the symbolic sizes of all.
fn restore_arguments(module: &mut Module, types: Vec<Type>, paths: Vec<String>, kept: &[u16]) -> Option<()> {
    let mut ops = std::mem::take(&mut module.ops);
    let main = function(&mut ops, "main")?;
    let mut attrs = take_arg_attrs(main);
    let params = &mut main.regions.first_mut()?.params;
    // Tokens and constants come before the user's arguments.
    let first = params.len().checked_sub(kept.len())?;
    let mut present =
        kept.iter().zip(params.split_off(first).into_iter().zip(attrs.split_off(first))).peekable();
    let has_paths = paths.len() == types.len();
    for (index, ty) in types.into_iter().enumerate() {
        let ((value, loc), mut marks) = match present.next_if(|&(&kept, _)| usize::from(kept) == index) {
            Some((_, argument)) => argument,
            None => ((module.new_value(ty.clone()), LocId::default()), Attr::Dict(Attrs::default())),
        };
        if let Some(refined) = ty.meet(&module.types[value]) {
            module.types[value] = refined;
        }
        if let (Attr::Dict(marks), None, true) = (&mut marks, module.locations.name(loc), has_paths) {
            marks.push("jax.arg_info", Attr::Text(paths[index].as_str().into()));
        }
        params.push((value, loc));
        attrs.push(marks);
    }
    main.attrs.push("arg_attrs", Attr::List(attrs));
    module.ops = ops;
    present.next().is_none().then_some(())
}

/// Fixes the platform of a module that was exported for several, and finds the names of its inputs.
pub fn apply_convention(module: &mut Module, platform: usize) -> Option<()> {
    // With symbolic shapes or several platforms, the function that has the names is wrapped.
    const WRAPPED: &str = "_wrapped_jax_export_main";
    let inner =
        function(&mut module.ops, WRAPPED).and_then(|inner| Some(inner.regions.first()?.params.clone()));
    let main = function(&mut module.ops, "main")?;
    let body = main.regions.first_mut()?;
    let call = body.ops.iter().find(|op| op.attrs.get("callee").and_then(Attr::as_str) == Some(WRAPPED));
    if let (Some(call), Some(inner)) = (call, inner) {
        let passed: rustc_hash::FxHashMap<_, _> =
            call.operands.iter().zip(inner).map(|(value, (_, loc))| (value, loc)).collect();
        for (value, loc) in &mut body.params {
            if let (None, Some(&inner)) = (module.locations.name(*loc), passed.get(value)) {
                *loc = inner;
            }
        }
    }

    let mut attrs = take_arg_attrs(main);
    let is_index = |attrs: &Attr| matches!(attrs, Attr::Dict(attrs) if attrs.get("jax.global_constant").and_then(Attr::as_str) == Some("_platform_index"));
    let body = main.regions.first_mut()?;
    if let Some(position) = attrs.iter().position(is_index)
        && let Type::Tensor(ty) = &module.types[body.params[position].0]
    {
        attrs.remove(position);
        let mut constant = Operation::new("stablehlo.constant", main.place);
        constant.results.push(body.params.remove(position).0);
        constant.attrs.push("value", Attr::Tensor(Weight::splat(ty.elem, [], Scalar::Int(platform as i128))));
        body.ops.insert(0, constant);
    }
    main.attrs.push("arg_attrs", Attr::List(attrs));
    Some(())
}
