//! The `.tflite` format: the slots of its tables, and the enums and options in `schema.txt`.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;
use stepdown_ir::{Dim, Elem, Op, Storage, TensorType, Type};

pub const IDENTIFIER: &str = "TFL3";
pub const DEFAULT_SIGNATURE: &str = "serving_default";
/// The tag of `blockwise_quantization` among the details of a quantization.
pub const BLOCKWISE: u8 = 2;

macro_rules! slots {
    ($($table:ident { $($field:ident = $slot:literal),+ })+) => {
        $(pub mod $table { $(pub const $field: u16 = $slot;)+ })+
    };
}

slots! {
    model { VERSION = 0, OPERATOR_CODES = 1, SUBGRAPHS = 2, DESCRIPTION = 3, BUFFERS = 4, METADATA = 6, SIGNATURES = 7 }
    subgraph { TENSORS = 0, INPUTS = 1, OUTPUTS = 2, OPERATORS = 3, NAME = 4 }
    tensor {
        SHAPE = 0, TYPE = 1, BUFFER = 2, NAME = 3, QUANTIZATION = 4, IS_VARIABLE = 5, SPARSITY = 6,
        SHAPE_SIGNATURE = 7, HAS_RANK = 8, EXTERNAL_BUFFER = 10
    }
    sparsity { TRAVERSAL_ORDER = 0, BLOCK_MAP = 1, DIM_METADATA = 2 }
    dimension_metadata { FORMAT = 0, DENSE_SIZE = 1, ARRAY_SEGMENTS_TYPE = 2, ARRAY_INDICES_TYPE = 4 }
    quantization { SCALE = 2, ZERO_POINT = 3, DETAILS_TYPE = 4, DETAILS = 5, QUANTIZED_DIMENSION = 6 }
    blockwise_quantization { SCALES = 0, ZERO_POINTS = 1, BLOCK_SIZE = 2, BLOCK_SHAPE = 3 }
    operator {
        CODE_INDEX = 0, INPUTS = 1, OUTPUTS = 2, OPTIONS = 3, CUSTOM_OPTIONS = 5, INTERMEDIATES = 8,
        LARGE_CUSTOM_OPTIONS_OFFSET = 9, LARGE_CUSTOM_OPTIONS_SIZE = 10, OPTIONS_2 = 11
    }
    metadata { NAME = 0, BUFFER = 1 }
    operator_code { SMALL_CODE = 0, CUSTOM_NAME = 1, VERSION = 2, CODE = 3 }
    buffer { DATA = 0, OFFSET = 1, SIZE = 2 }
    signature { INPUTS = 0, OUTPUTS = 1, KEY = 2, SUBGRAPH = 4 }
    tensor_map { NAME = 0, TENSOR = 1 }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bool,
    I8,
    I32,
    I64,
    F32,
    List(Elem),
    Bytes,
    Text,
    /// The index of the subgraph that is the op's next region.
    Subgraph,
    /// Those of all its regions.
    Subgraphs,
    Elem,
    Enum(&'static str),
}

impl Kind {
    /// The bytes that a scalar of this kind takes.
    pub fn width(self) -> usize {
        match self {
            Kind::I64 => 8,
            Kind::Enum(name) if name.starts_with("Stablehlo") => 4,
            Kind::Bool | Kind::I8 | Kind::Elem | Kind::Enum(_) => 1,
            _ => 4,
        }
    }
}

pub struct Field {
    pub slot: u16,
    pub name: &'static str,
    pub kind: Kind,
    pub default: i32,
}

pub struct Options {
    /// The operator's slot for the tag. The table is in the next.
    pub slot: u16,
    pub tag: u8,
    pub fields: Vec<Field>,
    pub slot_count: u16,
}

#[derive(Default)]
struct Schema {
    enums: FxHashMap<&'static str, Vec<&'static str>>,
    options: FxHashMap<&'static str, Options>,
}

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = Schema::default();
    for line in include_str!("schema.txt").lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["enum", name, ref cases @ ..] => schema.enums.entry(name).or_default().extend(cases),
            [union @ ("options" | "options2"), tag, _, operators, ref fields @ ..] => {
                let slot = if union == "options" { operator::OPTIONS } else { operator::OPTIONS_2 };
                for operator in operators.split(',') {
                    let slot_count = fields.len() as u16;
                    let fields = (0..).zip(fields).filter_map(|(slot, text)| field(slot, text)).collect();
                    schema.options.insert(
                        operator,
                        Options { slot, tag: tag.parse().expect("a tag"), fields, slot_count },
                    );
                }
            }
            _ => {}
        }
    }
    schema
});

fn field(slot: u16, text: &'static str) -> Option<Field> {
    let (name, kind) = text.split_once(':')?;
    let (kind, default) = kind.split_once('=').unwrap_or((kind, "0"));
    let kind = match kind {
        "bool" => Kind::Bool,
        "i8" => Kind::I8,
        "i32" => Kind::I32,
        "f32" => Kind::F32,
        "i64" => Kind::I64,
        "list" => Kind::List(Elem::I32),
        "longs" => Kind::List(Elem::I64),
        "floats" => Kind::List(Elem::F32),
        "bools" => Kind::List(Elem::Bool),
        "bytes" => Kind::Bytes,
        "text" => Kind::Text,
        "subgraphs" => Kind::Subgraphs,
        "subgraph" => Kind::Subgraph,
        "TensorType" => Kind::Elem,
        name => Kind::Enum(name),
    };
    Some(Field { slot, name, kind, default: default.parse().expect("an integer default") })
}

pub fn case_name(enumeration: &str, value: i32) -> Option<&'static str> {
    SCHEMA.enums[enumeration].get(usize::try_from(value).ok()?).copied()
}

pub fn case_value(enumeration: &str, name: &str) -> Option<i32> {
    SCHEMA.enums[enumeration].iter().position(|&case| case == name).map(|value| value as i32)
}

/// `tfl.conv_2d` is `CONV_2D`, and `stablehlo.pad` is `STABLEHLO_PAD`.
pub fn operator_name(op: &str) -> String {
    op.trim_start_matches("tfl.").replace('.', "_").to_ascii_uppercase()
}

pub fn options(operator: &str) -> Option<&'static Options> {
    SCHEMA.options.get(operator)
}

pub fn type_code(elem: Elem) -> i8 {
    let name = match elem {
        Elem::Bool => "BOOL".into(),
        Elem::BF16 => "BFLOAT16".into(),
        Elem::C64 => "COMPLEX64".into(),
        _ if elem.is_float() => format!("FLOAT{}", elem.bits()),
        _ if elem.is_signed() => format!("INT{}", elem.bits()),
        _ => format!("UINT{}", elem.bits()),
    };
    case_value("TensorType", &name).expect("the schema has every element type") as i8
}

pub fn elem_of(code: i8) -> Option<Elem> {
    static CODES: LazyLock<[i8; Elem::ALL.len()]> = LazyLock::new(|| Elem::ALL.map(type_code));
    CODES.iter().position(|&other| other == code).map(|index| Elem::ALL[index])
}

/// The types whose values share a byte, each with the type that holds one in memory, and its bits.
const PACKED: [(&str, Elem, u32); 3] = [("INT4", Elem::I8, 4), ("UINT4", Elem::U8, 4), ("INT2", Elem::I8, 2)];

/// The type code of a tensor, and the bits that one of its elements takes in the file.
pub fn stored_type(ty: &TensorType) -> (i8, u32) {
    let bits = ty.quant().map(|quant| quant.storage.bits);
    match PACKED.into_iter().find(|&(_, elem, own)| (elem, Some(own)) == (ty.elem, bits)) {
        Some((name, _, bits)) => (case_value("TensorType", name).expect("the schema has it") as i8, bits),
        None => (type_code(ty.elem), 8 * ty.elem.size() as u32),
    }
}

/// What a quantized tensor with this type code may hold.
pub fn storage_of(code: i8) -> Option<Storage> {
    let packed = PACKED.into_iter().find(|packed| case_name("TensorType", code.into()) == Some(packed.0));
    let packed = packed.map(|(_, elem, bits)| Storage::narrowed(elem, bits));
    packed.or_else(|| elem_of(code).filter(|elem| elem.is_integer()).map(Storage::of))
}

/// The op table's products with float inputs and integer weights are those with this option set.
pub const ASYMMETRIC: &str = "asymmetric_quantize_inputs";

pub fn is_hybrid(op: &Op, operands: &[&TensorType]) -> bool {
    matches!(op, Op::LiteFullyConnected(_) | Op::LiteBatchMatmul(_))
        && matches!(operands, [input, weights, ..] if input.elem.is_float() && weights.elem.is_integer())
}

/// The types of the index vectors of a sparse tensor, by their tag less 1.
pub const INDEX_TYPES: [Elem; 3] = [Elem::I32, Elem::U16, Elem::U8];

/// The type of a tensor whose elements cannot be computed with, such as `tensor<2x!tfl.string>`.
pub fn foreign_type(elem: &str, dims: &[Dim]) -> Type {
    let dims: String = dims.iter().map(|dim| format!("{dim}x")).collect();
    Type::Opaque(format!("tensor<{dims}!tfl.{}>", elem.to_lowercase()).into())
}

/// The code and the sizes of a [`foreign_type`].
pub fn parse_foreign_type(text: &str) -> Option<(i8, Vec<Dim>)> {
    let (dims, elem) = text.strip_prefix("tensor<")?.strip_suffix('>')?.split_once("!tfl.")?;
    let dim =
        |size: &str| if size == "?" { Some(Dim::UNKNOWN) } else { size.parse::<i32>().ok().map(Dim::from) };
    let code = case_value("TensorType", &elem.to_uppercase())?;
    Some((code as i8, dims.split_terminator('x').map(dim).collect::<Option<_>>()?))
}
