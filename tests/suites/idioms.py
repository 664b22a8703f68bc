"""Everyday JAX code, each function exported with static shapes and with symbolic ones, and judged by LiteRT.

idioms.py [NAME...]    with $STEPDOWN (the CLI) and $STEPDOWN_LAB set; NAME may be a glob
"""

import fnmatch
import os
import subprocess
import sys
import zlib
from pathlib import Path

import jax
import jax.numpy as jnp
import jax.scipy as jsp
import numpy as np
from jax import export, lax, nn

SCORE = Path(__file__).resolve().parents[3] / "shared" / "score.py"
SIZES = {"b": 3, "n": 7, "h": 9, "w": 8}
NHWC = ("NHWC", "HWIO", "NHWC")
NCHW = ("NCHW", "OIHW", "NCHW")


def weights(*shape):
    return np.random.default_rng(shape).standard_normal(shape).astype(np.float32) / 2


def conv(x, w, strides=(1, 1), padding="SAME", layout=NHWC, **options):
    return lax.conv_general_dilated(x, w, strides, padding, dimension_numbers=layout, **options)


def pool(x, start, combine, window, strides, padding):
    return lax.reduce_window(x, start, combine, (1, *window, 1), (1, *strides, 1), padding)


def attention(x):
    q, k, v = ((x @ weights(8, 8 + i)[:, :8]).reshape(*x.shape[:2], 2, 4) for i in range(3))
    return nn.dot_product_attention(q, k, v, is_causal=True).reshape(x.shape)


def rotary(x):
    angle = jnp.arange(x.shape[1])[:, None] * 100.0 ** -(jnp.arange(4) / 4)
    a, b = jnp.split(x, 2, -1)
    return jnp.concatenate([a * jnp.cos(angle) - b * jnp.sin(angle), a * jnp.sin(angle) + b * jnp.cos(angle)], -1)


def complex_rotary(x):
    z = lax.complex(x[..., ::2], x[..., 1::2]) * jnp.exp(1j * jnp.arange(x.shape[1])[:, None] * jnp.arange(4.0))
    return jnp.stack([z.real, z.imag], -1).reshape(x.shape)


def recurrent(x):
    step = lambda state, item: (jnp.tanh(state @ weights(8, 8) + item),) * 2  # noqa: E731
    return lax.scan(step, jnp.zeros_like(x[:, 0]), x.swapaxes(0, 1))


def experts(x):
    scores, chosen = lax.top_k(nn.softmax(x @ weights(8, 4)), 2)
    return jnp.einsum("bne,bneo,bno->bno", scores, jnp.asarray(weights(4, 8))[chosen], x)


def newton(x):
    target = jnp.abs(x) + 1
    return lax.while_loop(lambda y: jnp.max(jnp.abs(y * y - target)) > 1e-4, lambda y: (y + target / y) / 2, target)


def group_norm(x):
    return nn.standardize(x.reshape(*x.shape[:3], 2, 2), (1, 2, 4)).reshape(x.shape)


def pixel_shuffle(x):
    b, h, w, _ = x.shape
    return x.reshape(b, h, w, 2, 2, 1).transpose(0, 1, 3, 2, 4, 5).reshape(b, 2 * h, 2 * w, 1)


def noise(x, kind):
    key = jax.random.fold_in(jax.random.key(1, impl=kind), (x.sum() > 0).astype(jnp.int32))
    return x + jax.random.normal(key, (8,)), jax.random.randint(key, (5,), 0, 1000)


def gram(x):
    return x[0].T @ x[0] + jnp.eye(8)


def half(function, dtype):
    return lambda x: function(x.astype(dtype)).astype(jnp.float32) > 100


SEQUENCE, IMAGE = "b, n, 8", "b, h, w, 4"
# A spec that begins with `i` holds integers from -2 to 9.
# ruff: noqa: E501
IDIOMS = {
    "attention": (attention, SEQUENCE),
    "rotary": (rotary, SEQUENCE),
    "complex_rotary": (complex_rotary, SEQUENCE),
    "recurrent": (recurrent, SEQUENCE),
    "experts": (experts, SEQUENCE),
    "newton": (newton, SEQUENCE),
    "rms_norm": (lambda x: x * lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-6), SEQUENCE),
    "mean_pool": (lambda x, m: (x * (m > 0)[..., None]).sum(1) / x.shape[1], SEQUENCE, "i b, n"),
    "embedding": (lambda i: jnp.asarray(weights(10, 4))[i] + jnp.asarray(weights(20, 4))[jnp.arange(i.shape[1])], "i b, n"),
    "last_token": (lambda x: (x[:, -1], x[:, 1:], x[:, ::2], x[:, ::-1]), SEQUENCE),
    "shift": (lambda x: (jnp.roll(x, 2, 1), jnp.pad(x, ((0, 0), (2, 0), (0, 0)))), SEQUENCE),
    "tile": (lambda x: (jnp.tile(x, (2, 1, 2)), jnp.repeat(x, 2, 1), jnp.concatenate([x, x], 1)), SEQUENCE),
    "take_along_axis": (lambda x, i: jnp.take_along_axis(x, (i % 8)[..., None], 2), SEQUENCE, "i b, n"),
    "cross_entropy": (lambda x, i: -(nn.log_softmax(x) * nn.one_hot(i, 8)).sum(-1).mean(), SEQUENCE, "i b, n"),
    "cache_update": (lambda x, i: lax.dynamic_update_slice(x, x[:, :1] * 2, (0, i[0, 0], 0)), SEQUENCE, "i b, n"),
    "window_at": (lambda x, i: lax.dynamic_slice_in_dim(x, i[0, 0], 3, 2), SEQUENCE, "i b, n"),
    "arg_extremes": (lambda x: (x.argmax(-1), x.argmin(1), x.argmax()), SEQUENCE),
    "sorting": (lambda x: (jnp.sort(x, 1), jnp.argsort(-x), jnp.median(x, -1)), SEQUENCE),
    "running": (lambda x: (x.cumsum(1), x.cumsum(2), lax.cummax(x, 2), jnp.cumprod(x, 2)), SEQUENCE),
    "running_maximum": (lambda x: lax.cummax(x, 1), SEQUENCE),
    "segments": (lambda x, i: jax.ops.segment_sum(x.reshape(-1, 8), i.ravel(), 5), SEQUENCE, "i b, n"),
    "segment_maximum": (lambda x, i: jnp.zeros(9).at[i].max(x[..., 0]), SEQUENCE, "i b, n"),
    "assignment": (lambda x: x.at[:, 0].set(1.0).at[:, :, 2:5].multiply(2.0), SEQUENCE),
    "histogram": (lambda i: jnp.bincount(i.ravel(), length=6), "i b, n"),
    "search": (lambda x: jnp.interp(x, jnp.linspace(-2, 2, 9), weights(9)), SEQUENCE),
    "branches": (lambda x, i: lax.switch(i[0, 0] % 3, [jnp.sin, nn.relu, lambda y: y @ weights(8, 8)], x), SEQUENCE, "i b, n"),
    "condition": (lambda x: lax.cond(x.sum() > 0, lambda: jnp.ones_like(x), lambda: x * 2), SEQUENCE),
    "activations": (lambda x: [f(3 * x) for f in (nn.elu, nn.selu, nn.mish, nn.softplus, nn.leaky_relu, nn.hard_sigmoid, nn.log_sigmoid, nn.soft_sign, nn.glu, nn.celu)], SEQUENCE),
    "special": (lambda x: (jsp.special.ndtr(x), jsp.special.gammaln(x * x + 1), jsp.special.logsumexp(x, 1), jsp.special.i0e(x), jsp.special.ndtri(nn.sigmoid(x))), SEQUENCE),
    "division": (lambda i: (i // 3, i % -4, i // (i - 11), jnp.gcd(i, 6), i**3), "i b, n"),
    "float_division": (lambda x: (x // 0.3, x % 0.7, jnp.ldexp(x, 3), jnp.signbit(x), jnp.copysign(2.0, x), jnp.nan_to_num(x)), SEQUENCE),
    "triangles": (lambda x: (jnp.tril(x), jnp.trace(x, axis1=1, axis2=2), jnp.diag(x[0, 0])), SEQUENCE),
    "spectrum": (lambda x: (jnp.abs(jnp.fft.rfft(x)), jnp.fft.irfft(jnp.fft.rfft(x, 10) ** 2), jnp.fft.fft(x).imag), SEQUENCE),
    "solve": (lambda x: jsp.linalg.solve_triangular(gram(x), x[0, 0]), SEQUENCE),
    "threefry": (lambda x: noise(x, "threefry2x32"), SEQUENCE),
    "half_floats": (half(attention, jnp.bfloat16), SEQUENCE),
    "dense_gradient": (jax.grad(lambda x: nn.gelu(attention(x)).sum()), SEQUENCE),
    "strided_convolution": (lambda x: nn.relu(conv(x, weights(3, 3, 4, 5), (2, 2)) + weights(5)), IMAGE),
    "channels_first": (lambda x: conv(nn.relu(conv(x, weights(4, 4, 3, 3), layout=NCHW)), weights(4, 1, 3, 3), (2, 2), ((1, 1), (1, 1)), NCHW, feature_group_count=4), "b, 4, h, w"),
    "transposed_convolution": (lambda x: lax.conv_transpose(x, weights(4, 4, 4, 2), (2, 2), "SAME"), IMAGE),
    "convolution_3d": (lambda x: lax.conv(x[:, None], weights(2, 1, 3, 3, 2), (1, 1, 1), "SAME"), IMAGE),
    "pools": (lambda x: (pool(x, -jnp.inf, lax.max, (3, 3), (1, 1), "SAME"), pool(x, 0.0, lax.add, (3, 3), (1, 1), "SAME") / 9), IMAGE),
    "strided_pools": (lambda x: (pool(x, -jnp.inf, lax.max, (3, 3), (2, 2), "SAME"), pool(x, 0.0, lax.add, (2, 2), (2, 2), "VALID") / 4), IMAGE),
    "global_pool": (lambda x: x * nn.sigmoid(x.mean((1, 2), keepdims=True) @ weights(4, 4)), IMAGE),
    "resize": (lambda x: [jax.image.resize(x, (x.shape[0], 2 * x.shape[1], 2 * x.shape[2], 4), m) for m in ("nearest", "linear", "cubic")], IMAGE),
    "reflect": (lambda x: jnp.pad(x, ((0, 0), (2, 1), (1, 2), (0, 0)), "reflect"), IMAGE),
    "group_norm": (group_norm, IMAGE),
    "pixel_shuffle": (pixel_shuffle, IMAGE),
    "sampling": (lambda x: jsp.ndimage.map_coordinates(x[0, ..., 0], [3 * x[..., 1], 3 * x[..., 2]], 1), IMAGE),
    "convolution_gradient": (jax.grad(lambda x: (pool(conv(x, weights(3, 3, 4, 2), (2, 2)), -jnp.inf, lax.max, (2, 2), (1, 1), "SAME") ** 2).sum()), IMAGE),
}  # fmt: skip


def write(name, function, specs, folder):
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    inputs, axes = [], [spec.removeprefix("i ").split(", ") for spec in specs]
    for spec, names in zip(specs, axes, strict=True):
        shape = [SIZES.get(axis) or int(axis) for axis in names]
        is_integer = spec.startswith("i ")
        inputs.append(rng.integers(-2, 10, shape, np.int32) if is_integer else rng.standard_normal(shape, np.float32))
    jitted = jax.jit(function, keep_unused=True)
    arrays = {f"input_{i}": x for i, x in enumerate(inputs)}
    arrays |= {f"output_{i}": y for i, y in enumerate(jax.tree.leaves(jitted(*inputs)))}
    for variant, symbols in (("static", ""), ("batch", "b"), ("all", "bnhw")):
        scope = export.SymbolicScope([f"{symbol} >= 4" for symbol in symbols[1:] if symbol in axes[0]])
        sizes = [", ".join(a if a in symbols else str(SIZES.get(a, a)) for a in names) for names in axes]
        shapes = [export.symbolic_shape(size, scope=scope) for size in sizes]
        # On this platform JAX uses StableHLO's own ops where on a CPU it would call LAPACK.
        exporter = export.export(jitted, platforms=["tpu"] if name == "solve" else None)
        try:
            exported = exporter(*(jax.ShapeDtypeStruct(s, x.dtype) for s, x in zip(shapes, inputs, strict=True)))
        except Exception as error:
            print(f"JAX does not export {name}--{variant}: {type(error).__name__}")
            continue
        case = folder / f"{name}--{variant}"
        case.mkdir(parents=True, exist_ok=True)
        (case / "model.mlirbc").write_bytes(exported.mlir_module_serialized)
        np.savez(case / "io.npz", **arrays)


def main():
    folder = Path(os.environ["STEPDOWN_LAB"]) / "cases" / "idioms"
    patterns = sys.argv[1:] or ["*"]
    for name, (function, *specs) in IDIOMS.items():
        if any(fnmatch.fnmatch(name, pattern) for pattern in patterns):
            write(name, function, specs, folder)
    # The f64 is JAX's own, inside its expansion of gammaln.
    convert = f"{os.environ['STEPDOWN']} convert {{model}} -o {{out}} --f64-as-f32"
    cases = [f"{pattern}--*" for pattern in patterns]
    sys.exit(subprocess.call([sys.executable, SCORE, folder, *cases, "--convert", convert]))


if __name__ == "__main__":
    main()
