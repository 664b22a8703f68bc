"""Holds our table of the .tflite format against LiteRT's own schema module."""

import inspect
import re
from collections import defaultdict
from pathlib import Path

import pytest
from ai_edge_litert import schema_py_generated as schema

SOURCES = Path(__file__).parents[2] / "crates/tflite/src"
LINES = [line.split() for line in (SOURCES / "schema.txt").read_text().splitlines()]
OPTIONS = [line for line in LINES if line and line[0].startswith("options")]
WIDTHS = {"bool": "Bool", "i32": "Int32", "i64": "Int64", "subgraph": "Int32", "f32": "Float32"}
WIDTHS |= dict.fromkeys(["list", "longs", "floats", "bools", "bytes", "text", "subgraphs"], "UOffsetTRelative")
WIDTHS |= dict.fromkeys(["StablehloComparisonDirection", "StablehloComparisonType"], "Int32")


def plain(name):
    return name.replace("_", "").lower()


def slots(table):
    """The name, scalar type and default of each slot, as the generated writers state them."""
    found = {}
    for name, function in vars(schema).items():
        if name.startswith(f"{table}Add"):
            call = re.search(r"Prepend(\w+)Slot\((\d+), .*, (\S+)\)", inspect.getsource(function))
            found[int(call[2])] = (
                plain(name.removeprefix(f"{table}Add")),
                call[1].replace("Uint32", "Int32"),
                float(call[3]),
            )
    return found


def test_enums():
    ours = defaultdict(list)
    for line in LINES:
        if line[:1] == ["enum"]:
            ours[line[1]] += line[2:]
    assert "BuiltinOperator" in ours
    for name, cases in ours.items():
        theirs = {value: plain(case) for case, value in vars(getattr(schema, name)).items() if case.isupper()}
        assert len(cases) == len(theirs), name
        for value, case in enumerate(cases):
            assert theirs[value].endswith(plain(case)) if name.startswith("Stablehlo") else theirs[value] == plain(case)


@pytest.mark.parametrize("line", OPTIONS, ids=lambda line: line[2])
def test_options(line):
    union, tag, table, operators, *fields = line
    assert getattr(schema.BuiltinOptions2 if union == "options2" else schema.BuiltinOptions, table) == int(tag)
    assert all(hasattr(schema.BuiltinOperator, operator) for operator in operators.split(","))
    theirs = slots(table)
    assert len(fields) == max(theirs) + 1
    for slot, field in enumerate(fields):
        if field == "-":
            assert slot not in theirs
        else:
            name, kind, default = re.fullmatch(r"(\w+):(\w+)(?:=(\d+))?", field).groups("0")
            assert theirs[slot] == (plain(name), WIDTHS.get(kind, "Int8"), float(default))


def test_every_table_with_fields_is_listed():
    tables = {name for name in [*vars(schema.BuiltinOptions), *vars(schema.BuiltinOptions2)] if slots(name)}
    assert tables - {line[2] for line in OPTIONS} == {"CastOptions"}


TABLES = {
    "subgraph": "SubGraph",
    "quantization": "QuantizationParameters",
    "signature": "SignatureDef",
    "sparsity": "SparsityParameters",
}
FIELDS = {
    "SIGNATURES": "signature_defs",
    "CODE_INDEX": "opcode_index",
    "OPTIONS": "builtin_options_type",
    "OPTIONS_2": "builtin_options_2_type",
    "SMALL_CODE": "deprecated_builtin_code",
    "CUSTOM_NAME": "custom_code",
    "CODE": "builtin_code",
    "KEY": "signature_key",
    "SUBGRAPH": "subgraph_index",
    "TENSOR": "tensor_index",
}


def test_slots():
    tables = re.findall(r"^    (\w+) \{\s*([A-Z][^}]*)\}", (SOURCES / "schema.rs").read_text(), re.MULTILINE)
    assert len(tables) == 13
    for table, fields in tables:
        theirs = slots(TABLES.get(table, table.title().replace("_", "")))
        for field, slot in re.findall(r"(\w+) = (\d+)", fields):
            assert theirs[int(slot)][0] == plain(FIELDS.get(field, field)), table
