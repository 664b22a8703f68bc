//! The fields that are read: their numbers, and their names in the text form.

use stepdown_protobuf::text::{Fields, Kind::*};

stepdown_protobuf::fields! {
    saved_model { GRAPHS = 2 }
    meta { INFO = 1 GRAPH = 2 SAVER = 3 SIGNATURES = 5 TAGS = 4 RESTORE = 3 }
    signature { INPUTS = 1 OUTPUTS = 2 NAME = 1 ELEM = 2 SHAPE = 3 }
    graph { NODES = 1 LIBRARY = 2 VERSIONS = 4 FUNCTIONS = 1 PRODUCER = 1 }
    function { SIGNATURE = 1 NODES = 3 RETURNS = 4 EFFECTS = 6 NAME = 1 INPUTS = 2 OUTPUTS = 3 ELEM = 3 }
    node { NAME = 1 OP = 2 INPUTS = 3 ATTRIBUTES = 5 }
    entry { KEY = 1 VALUE = 2 }
    attribute { LIST = 1 TEXT = 2 INT = 3 FLOAT = 4 BOOL = 5 ELEM = 6 SHAPE = 7 TENSOR = 8 FUNCTION = 10 FUNCTIONS = 9 }
    shape { DIMS = 2 UNRANKED = 3 SIZE = 1 }
    tensor { ELEM = 1 SHAPE = 2 RAW = 4 FLOATS = 5 DOUBLES = 6 INTS = 7 TEXTS = 8 COMPLEX = 9 LONGS = 10 BOOLS = 11 HALVES = 13 WORDS = 16 WIDE_WORDS = 17 }
    bundle { SHARDS = 1 BIG_ENDIAN = 2 ELEM = 1 SHAPE = 2 SHARD = 3 OFFSET = 4 SIZE = 5 SLICES = 7 }
}

macro_rules! messages {
    ($($visibility:vis $message:ident { $($name:literal $number:literal $kind:tt),+ })+) => {
        $($visibility static $message: Fields = &[$(($name, $number, messages!(@kind $kind))),+];)+
    };
    (@kind [$message:ident]) => { Message(|| $message) };
    (@kind $kind:ident) => { $kind };
}

messages! {
    pub SAVED_MODEL { "meta_graphs" 2 [META] }
    META { "meta_info_def" 1 [INFO], "graph_def" 2 [GRAPH], "saver_def" 3 [SAVER], "signature_def" 5 [SIGNATURES] }
    INFO { "tags" 4 Bytes }
    SAVER { "restore_op_name" 3 Bytes }
    SIGNATURES { "key" 1 Bytes, "value" 2 [SIGNATURE] }
    SIGNATURE { "inputs" 1 [PORTS], "outputs" 2 [PORTS] }
    PORTS { "key" 1 Bytes, "value" 2 [PORT] }
    PORT { "name" 1 Bytes, "dtype" 2 Integer, "tensor_shape" 3 [SHAPE] }
    pub GRAPH { "node" 1 [NODE], "library" 2 [LIBRARY], "versions" 4 [VERSIONS] }
    VERSIONS { "producer" 1 Integer }
    LIBRARY { "function" 1 [FUNCTION] }
    FUNCTION { "signature" 1 [HEAD], "node_def" 3 [NODE], "ret" 4 [NAMES], "control_ret" 6 [NAMES] }
    HEAD { "name" 1 Bytes, "input_arg" 2 [ARGUMENT], "output_arg" 3 [ARGUMENT] }
    ARGUMENT { "name" 1 Bytes, "type" 3 Integer }
    NAMES { "key" 1 Bytes, "value" 2 Bytes }
    NODE { "name" 1 Bytes, "op" 2 Bytes, "input" 3 Bytes, "attr" 5 [ATTRIBUTES] }
    ATTRIBUTES { "key" 1 Bytes, "value" 2 [ATTRIBUTE] }
    ATTRIBUTE {
        "list" 1 [LIST], "s" 2 Bytes, "i" 3 Integer, "f" 4 Float, "b" 5 Integer, "type" 6 Integer,
        "shape" 7 [SHAPE], "tensor" 8 [TENSOR], "func" 10 [HEAD]
    }
    LIST { "s" 2 Bytes, "i" 3 Integer, "f" 4 Float, "b" 5 Integer, "type" 6 Integer, "shape" 7 [SHAPE], "func" 9 [HEAD] }
    SHAPE { "dim" 2 [DIM], "unknown_rank" 3 Integer }
    DIM { "size" 1 Integer }
    TENSOR {
        "dtype" 1 Integer, "tensor_shape" 2 [SHAPE], "tensor_content" 4 Bytes, "float_val" 5 Float,
        "double_val" 6 Double, "int_val" 7 Integer, "string_val" 8 Bytes, "scomplex_val" 9 Float,
        "int64_val" 10 Integer, "bool_val" 11 Integer, "half_val" 13 Integer, "uint32_val" 16 Integer,
        "uint64_val" 17 Integer
    }
}
