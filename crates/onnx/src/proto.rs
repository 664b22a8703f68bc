//! The numbers of the fields that are read.

stepdown_protobuf::fields! {
    model { GRAPH = 7 OPSETS = 8 FUNCTIONS = 25 }
    opset { DOMAIN = 1 VERSION = 2 }
    function { NAME = 1 INPUTS = 4 OUTPUTS = 5 NODES = 7 OPSETS = 9 DOMAIN = 10 DEFAULTS = 11 OVERLOAD = 13 }
    graph { NODES = 1 INITIALIZERS = 5 INPUTS = 11 OUTPUTS = 12 VALUES = 13 }
    node { INPUTS = 1 OUTPUTS = 2 NAME = 3 KIND = 4 ATTRIBUTES = 5 DOMAIN = 7 OVERLOAD = 8 METADATA = 9 }
    attribute { NAME = 1 FLOAT = 2 INT = 3 TEXT = 4 TENSOR = 5 GRAPH = 6 FLOATS = 7 INTS = 8 TEXTS = 9 KIND = 20 REFERENCE = 21 }
    value { NAME = 1 TYPE = 2 }
    types { TENSOR = 1 ELEM = 1 SHAPE = 2 DIMS = 1 SIZE = 1 SYMBOL = 2 }
    tensor { DIMS = 1 ELEM = 2 FLOATS = 4 INTS = 5 LONGS = 7 NAME = 8 RAW = 9 DOUBLES = 10 UNSIGNED = 11 EXTERNAL = 13 LOCATION = 14 }
    entry { KEY = 1 VALUE = 2 }
}
