//! MLIR's generic structure, as both the text and the bytecode reader deliver it.

use crate::location::{LocId, Locations};
use std::sync::Arc;
use stepdown_ir::{Attr, Attrs, Error, Place, Result, Type};

/// Attributes, types, locations and regions within one another.
pub const MAX_DEPTH: usize = 200;

/// An index into `Module::types`.
pub type ValueId = usize;

#[derive(Default)]
pub struct Module {
    pub ops: Vec<Operation>,
    /// The type of every value.
    pub types: Vec<Type>,
    pub locations: Locations,
}

pub struct Operation {
    pub name: Arc<str>,
    pub operands: Vec<ValueId>,
    pub results: Vec<ValueId>,
    pub attrs: Attrs,
    pub regions: Vec<Block>,
    pub loc: LocId,
    pub place: Place,
}

/// The blocks after a region's first are appended to it, each led by an op that yields its parameters.
#[derive(Default)]
pub struct Block {
    pub params: Vec<(ValueId, LocId)>,
    pub ops: Vec<Operation>,
}

impl Module {
    pub fn new_value(&mut self, ty: Type) -> ValueId {
        self.types.push(ty);
        self.types.len() - 1
    }
}

impl Operation {
    pub fn new(name: impl Into<Arc<str>>, place: Place) -> Operation {
        let (operands, results, attrs, regions, loc) = Default::default();
        Operation { name: name.into(), operands, results, attrs, regions, loc, place }
    }

    /// Stands for the start of a further block.
    pub fn label(params: &[(ValueId, LocId)], place: Place) -> Operation {
        let results = params.iter().map(|&(value, _)| value).collect();
        Operation { results, ..Operation::new("builtin.block", place) }
    }

    pub fn is_function(&self) -> bool {
        self.name.ends_with(".func")
    }

    pub fn symbol(&self) -> Option<&str> {
        self.attrs.get("sym_name")?.as_str()
    }
}

pub fn is_terminator(name: &str) -> bool {
    matches!(name.rsplit('.').next(), Some("return" | "yield" | "Yield" | "fetch"))
}

/// A function type as an attribute: the list of parameter types, then that of result types.
pub fn function_type(params: Vec<Type>, results: Vec<Type>) -> Attr {
    let list = |types: Vec<Type>| Attr::List(types.into_iter().map(Attr::Type).collect());
    Attr::List(vec![list(params), list(results)])
}

pub fn take_attr(attrs: &mut Attrs, name: &str) -> Option<Attr> {
    let index = attrs.0.iter().position(|(key, _)| &**key == name)?;
    Some(attrs.0.remove(index).1)
}

pub fn too_deep() -> Error {
    Error::input(format!("the file nests more than {MAX_DEPTH} levels deep"))
}

/// Bounds the copies of shared attributes, which a small file could otherwise double without end.
pub struct Expansion(u64);

impl Expansion {
    pub fn for_bytes(size: usize) -> Expansion {
        Expansion((1 << 22) + 16 * size as u64)
    }

    pub fn copy(&mut self, attr: &Attr) -> Result<Attr> {
        self.charge(attr, 0)?;
        Ok(attr.clone())
    }

    fn charge(&mut self, attr: &Attr, depth: usize) -> Result<()> {
        let exhausted = || Error::input("shared attributes or types expand to many times the file's size");
        let cost = if let Attr::Type(Type::Opaque(text)) = attr { 1 + text.len() as u64 / 32 } else { 1 };
        self.0 = self.0.checked_sub(cost).ok_or_else(exhausted)?;
        match attr {
            _ if depth > MAX_DEPTH => Err(too_deep()),
            Attr::List(items) => items.iter().try_for_each(|item| self.charge(item, depth + 1)),
            Attr::Dict(attrs) => attrs.0.iter().try_for_each(|(_, item)| self.charge(item, depth + 1)),
            Attr::Type(Type::Tuple(parts)) => {
                parts.iter().try_for_each(|part| self.charge(&Attr::Type(part.clone()), depth + 1))
            }
            _ => Ok(()),
        }
    }
}
