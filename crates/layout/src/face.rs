//! What is written on a card, and the room that takes.

use crate::Item;
use serde::Serialize;
use stepdown_ir::ops::lite::Activation;
use stepdown_ir::{Attr, Function, Node, Op, Region, Scalar, Type, Value, View};

const MAX_TITLE: usize = 34;
const MAX_LINE: usize = 36;
const MAX_CHIPS: usize = 5;

/// The kind of work an op does, which picks its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Boundary,
    Constant,
    Product,
    Activation,
    Reduction,
    Elementwise,
    Movement,
    Control,
    Scope,
    Other,
}

/// Words in op names, so that the ops of any dialect get a colour. The first hit counts.
const CATEGORIES: &[(Category, &str)] = &[
    (Category::Constant, "constant const qconst iota"),
    (Category::Control, "call composite loop scan while if case map computation"),
    (
        Category::Product,
        "convolution conv dot matmul mat gemm einsum attention lstm gru connected fft rfft2d",
    ),
    (Category::Activation, "relu relu6 gelu softmax logistic sigmoid tanh swish elu prelu"),
    (Category::Reduction, "reduce pool sum mean norm normalization arg cumsum sort top topk"),
    (
        Category::Movement,
        "reshape transpose broadcast concat concatenate concatenation slice pad padv2 reverse gather scatter tile \
         tuple pack unpack split squeeze unsqueeze flatten expand lookup shape resize space",
    ),
];

impl Category {
    pub fn of(op: &Op) -> Category {
        match op {
            Op::Return(_) => return Category::Boundary,
            Op::Unary(_) | Op::Binary(_) | Op::LiteArithmetic(_) if !op.name().ends_with("tanh") => {
                return Category::Elementwise;
            }
            _ => {}
        }
        let name = snake_case(bare_name(op));
        let has = |words: &str| name.split('_').any(|part| words.split(' ').any(|word| word == part));
        let rest = if matches!(op, Op::Opaque(_)) { Category::Other } else { Category::Elementwise };
        CATEGORIES.iter().find(|(_, words)| has(words)).map_or(rest, |(category, _)| *category)
    }
}

/// An input that is written on its user instead of being drawn as a wire.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chip {
    pub role: String,
    pub text: String,
    /// Whether it comes from an op elsewhere in the picture, and not from a constant.
    pub stub: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Face {
    pub title: String,
    pub detail: String,
    pub chips: Vec<Chip>,
    pub category: Category,
}

impl Face {
    pub fn of(view: View, item: Item) -> Face {
        let (title, category) = match item {
            Item::Param(value) => (param_name(view, value), Category::Boundary),
            Item::Op(id) => (title(view.node(id)), Category::of(view.node(id).op)),
        };
        let values = match item {
            Item::Op(id) if category == Category::Boundary => view.node(id).inputs().collect(),
            _ => item.results(view),
        };
        let mut detail = match values[..] {
            [] => String::new(),
            [value] if view.splat(value).is_some() => {
                format!(
                    "{} = {}",
                    short_type(view.full_type(value)),
                    view.splat(value).map_or(String::new(), number)
                )
            }
            [value, ..] => short_type(view.full_type(value)),
        };
        if values.len() > 1 {
            detail += &format!(" +{}", values.len() - 1);
        }
        Face {
            title: shorten(title, MAX_TITLE),
            detail: shorten(detail, MAX_LINE),
            chips: Vec::new(),
            category,
        }
    }

    pub(crate) fn scope(name: &str, ops: usize) -> Face {
        let title = shorten(name.to_owned(), MAX_TITLE);
        Face { title, detail: format!("{ops} ops"), chips: Vec::new(), category: Category::Scope }
    }

    pub(crate) fn add_chip(&mut self, chip: Chip) {
        match self.chips.len() {
            _ if chip.stub && self.chips.contains(&chip) => {}
            ..MAX_CHIPS => self.chips.push(chip),
            MAX_CHIPS => self.chips.push(Chip { role: "and more".into(), text: String::new(), stub: false }),
            _ => {}
        }
    }

    /// For titles in 13 px type and the rest in 11 px monospace, with room for a mark at the right.
    pub(crate) fn size(&self) -> [f64; 2] {
        let letter = |letter: char| match letter {
            'i' | 'l' | 'j' | 't' | 'f' | 'r' | ' ' | '.' | '1' => 5.2,
            'm' | 'w' | 'M' | 'W' | '@' => 12.0,
            'a'..='z' | '_' => 7.8,
            _ if letter.is_ascii() => 9.0,
            _ => 13.0,
        };
        let title = self.title.chars().map(letter).sum::<f64>() + 18.0;
        let chips = self.chips.iter().map(|chip| chip.role.chars().count() + chip.text.chars().count() + 2);
        let line = chips.fold(self.detail.chars().count(), usize::max) as f64 * 6.6;
        let chips_height = if self.chips.is_empty() { 0.0 } else { 8.0 + 16.0 * self.chips.len() as f64 };
        // Widths come in steps, so that neighbours often agree.
        [((title.max(line) + 28.0) / 16.0).ceil().max(7.0) * 16.0, 44.0 + chips_height]
    }
}

impl Chip {
    pub(crate) fn constant(view: View, role: &str, value: Value) -> Chip {
        let text = view.splat(value).map(number).or_else(|| small_list(view, value));
        let text = text.unwrap_or_else(|| short_type(view.full_type(value)));
        Chip { role: role.to_owned(), text: shorten(text, MAX_LINE - 8), stub: false }
    }

    pub(crate) fn stub(view: View, value: Value) -> Chip {
        let title = Face::of(view, Item::yielding(view, value)).title;
        Chip { role: "from".to_owned(), text: shorten(title, MAX_LINE - 8), stub: true }
    }
}

/// The operands that the op table leaves unnamed, after those it names.
const FURTHER_ROLES: &[(&str, &[&str])] = &[
    ("fully_connected", &["bias"]),
    ("transpose_conv", &["bias"]),
    ("conv_3d", &["bias"]),
    ("reshape", &["shape"]),
    ("broadcast_to", &["shape"]),
    ("transpose", &["axes"]),
    ("pad", &["padding"]),
    ("padv2", &["padding", "value"]),
    ("slice", &["begin", "size"]),
    ("gather_nd", &["indices"]),
];

pub fn operand_role(node: Node, index: usize) -> Option<&'static str> {
    let named = node.operand_names().0;
    if matches!(node.op, Op::Reduce(_) | Op::ReduceWindow(_)) && index < node.operands().len() {
        return Some(if 2 * index < node.operands().len() { "input" } else { "init" });
    }
    let further = FURTHER_ROLES.iter().find(|(name, _)| node.is_lite() && *name == bare_name(node.op));
    named.iter().chain(further.into_iter().flat_map(|(_, roles)| *roles)).nth(index).copied()
}

/// A permutation or a shape says more by its numbers than by its length.
fn small_list(view: View, value: Value) -> Option<String> {
    let weight = view
        .constant(value)
        .filter(|weight| weight.count() <= 6 && weight.elem().integer_range().is_some())?;
    Some(format!("[{}]", weight.read().ok()?.scalars().map(number).collect::<Vec<_>>().join(",")))
}

fn number(value: Scalar) -> String {
    let text = value.to_string();
    match text.parse::<f64>() {
        Ok(real) if text.len() > 7 && text.contains(['.', 'e']) && (1e-3..1e5).contains(&real.abs()) => {
            format!("{real:.4}").trim_end_matches('0').to_owned()
        }
        Ok(real) if text.len() > 7 && text.contains(['.', 'e']) => format!("{real:.1e}"),
        _ => text,
    }
}

/// `1×28×28×8 f32`
pub fn short_type(ty: &Type) -> String {
    match ty.as_tensor() {
        Some(tensor) if tensor.rank() == 0 => tensor.elem.to_string(),
        Some(tensor) => {
            let sizes: Vec<String> = tensor.dims().iter().map(ToString::to_string).collect();
            format!("{} {}", sizes.join("×"), tensor.elem)
        }
        None => ty.to_string(),
    }
}

fn shorten(text: String, most: usize) -> String {
    if text.chars().nth(most).is_none() { text } else { text.chars().take(most - 1).chain(['…']).collect() }
}

/// `max_pool` from `MaxPool`.
fn snake_case(name: &str) -> String {
    let before = std::iter::once('_').chain(name.chars());
    let gap = |before: char, letter: char| (before.is_lowercase() && letter.is_uppercase()).then_some('_');
    before
        .zip(name.chars())
        .flat_map(|(before, letter)| gap(before, letter).into_iter().chain([letter.to_ascii_lowercase()]))
        .collect()
}

fn bare_name(op: &Op) -> &str {
    op.name().split_once('.').map_or(op.name(), |(_, name)| name)
}

fn function_of<'g>(region: Region<'g>) -> Option<&'g Function> {
    region.owner().is_none().then(|| region.view.functions().find(|function| function.region == region.id))?
}

fn param_name(view: View, value: Value) -> String {
    let region = view.region_of(value);
    let Some(index) = region.params().iter().position(|&param| param == value) else {
        return "captured".into();
    };
    match function_of(region) {
        Some(function) => match function.input_names.get(index) {
            Some(Some(name)) => name.to_string(),
            _ => format!("input_{index}"),
        },
        None => format!("argument {index}"),
    }
}

fn title(node: Node) -> String {
    let name = bare_name(node.op);
    match node.op {
        Op::Return(_) => match function_of(node.parent()) {
            Some(function) if function.public => "output".into(),
            Some(function) => format!("return of @{}", function.name),
            None => "return".into(),
        },
        Op::Call(call) => format!("@{}", call.callee),
        Op::Composite(composite) => composite.name.to_string(),
        Op::CustomCall(call) => call.call_target_name.to_string(),
        Op::Opaque(op) if !op.name.starts_with("tfl.") => op.name.to_string(),
        // LiteRT's operators go by their names in capitals.
        op if op.name().starts_with("tfl.") => {
            match op.attrs().get("fused_activation_function").and_then(Attr::as_str) {
                Some(activation) if activation != Activation::None.name() => {
                    format!("{} + {activation}", name.to_uppercase())
                }
                _ => name.to_uppercase(),
            }
        }
        Op::Reduce(_) | Op::ReduceWindow(_) => match node.region(0).nodes()[..] {
            [only, _] => format!("{name} {}", bare_name(only.op)),
            _ => name.into(),
        },
        _ => name.into(),
    }
}
