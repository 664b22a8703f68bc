"""The Python wheel, installed into an environment of its own."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
SCRIPT = """
import numpy as np, pytest, stepdown
from ai_edge_litert.interpreter import Interpreter

text = b'''func.func @main(%x: tensor<?x4xf32> loc("file")) -> tensor<?x4xf32> {
  %y = stablehlo.tanh %x : tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}'''
x = np.random.default_rng(0).normal(size=(8, 1, 4))
plain = stepdown.convert(text, "-out.tflite", shapes={"file": (1, 4)}, inputs={"file": x[0]})
assert plain.tflite == open("-out.tflite", "rb").read() and plain.report["check"]["verdict"] == "matches"

class Exported:
    def serialize(self):
        return bytearray(text)

small = stepdown.convert(Exported(), shapes={"file": (1, 4)}, quantize="int8", calibration=x, io_type="int8")
assert Interpreter(model_content=small.tflite).get_input_details()[0]["dtype"] == np.int8
assert stepdown.convert("-out.tflite", check=False).report["check"] is None

keras = b'''func.func @main(%a: tensor<2xf32> loc("input_1"), %b: tensor<3xf32> loc("input_2")) -> tensor<3xf32> {
  return %b : tensor<3xf32>
}'''
assert stepdown.convert(keras, inputs=[np.ones(2), np.ones(3)]).report["check"]["verdict"] == "matches"

for model, options, kind in [(b"func.func", {}, "input"), ("absent", {}, "input"), (text, {"chek": True}, "usage")]:
    with pytest.raises(stepdown.StepdownError) as caught:
        stepdown.convert(model, **options)
    assert caught.value.kind == kind, caught.value
"""


def test_the_wheel_holds_the_command_and_the_function(tmp_path):
    def run(*words, cwd=tmp_path, **options):
        done = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True, check=False, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    profile, scripts = Path(os.environ["STEPDOWN"]).parent.name, tmp_path / "env" / Path(sys.executable).parent.name
    run(sys.executable, "-m", "maturin", "build", "--profile", profile, "--out", tmp_path, cwd=ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    run(sys.executable, "-m", "pip", "--python", scripts / "python", "install", "--no-deps", *tmp_path.glob("*.whl"))
    assert run(scripts / "stepdown", "--version").startswith("stepdown ")
    run(scripts / "python", "-c", SCRIPT, env=os.environ | {"PYTHONPATH": str(Path(np.__file__).parents[1])})
