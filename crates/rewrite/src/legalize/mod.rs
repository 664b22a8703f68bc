//! Renaming what is left: each op is now one LiteRT operator, or nearly.

pub mod elementwise;
pub mod movement;
pub mod ranks;
pub mod sizes;
pub mod splats;

use crate::prelude::*;

fn builtin(kind: Code) -> Op {
    lite::Builtin { kind }.into()
}
