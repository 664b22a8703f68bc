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
WIDTHS = {"bool": "Bool", "i32": "Int32", "subgraph": "Int32", "f32": "Float32", "list": "UOffsetTRelative"}


def plain(name):
    return name.replace("_", "").lower()


def slots(table):
    """The name, scalar type and default of each slot, as the generated writers state them."""
    found = {}
    for name, function in vars(schema).items():
        if name.startswith(f"{table}Add"):
            call = re.search(r"Prepend(\w+)Slot\((\d+), .*, (\S+)\)", inspect.getsource(function))
            found[int(call[2])] = (plain(name.removeprefix(f"{table}Add")), call[1], float(call[3]))
    return found


def test_enums():
    ours = defaultdict(list)
    for line in LINES:
        if line[:1] == ["enum"]:
            ours[line[1]] += line[2:]
    assert "BuiltinOperator" in ours
    for name, cases in ours.items():
        theirs = {value: plain(case) for case, value in vars(getattr(schema, name)).items() if case.isupper()}
        assert [plain(case) for case in cases] == [theirs[value] for value in range(len(cases))]


@pytest.mark.parametrize("line", OPTIONS, ids=lambda line: line[2])
def test_options(line):
    union, tag, table, operators, *fields = line
    assert getattr(schema.BuiltinOptions2 if union == "options2" else schema.BuiltinOptions, table) == int(tag)
    assert all(hasattr(schema.BuiltinOperator, operator) for operator in operators.split(","))
    theirs = slots(table)
    for slot, field in enumerate(fields):
        if field == "-":
            assert slot not in theirs
        else:
            name, kind, default = re.fullmatch(r"(\w+):(\w+)(?:=(\d+))?", field).groups("0")
            assert theirs[slot] == (plain(name), WIDTHS.get(kind, "Int8"), float(default))


TABLES = {"subgraph": "SubGraph", "quantization": "QuantizationParameters", "signature": "SignatureDef"}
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
    assert len(tables) == 10
    for table, fields in tables:
        theirs = slots(TABLES.get(table, table.title().replace("_", "")))
        for field, slot in re.findall(r"(\w+) = (\d+)", fields):
            assert theirs[int(slot)][0] == plain(FIELDS.get(field, field)), table
