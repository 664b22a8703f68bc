"""Writes the page's examples beside this file. Needs JAX; the weights are seeded noise."""

from collections.abc import Callable
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

Model = Callable[[Array], Array]
random = np.random.default_rng(0)


def weight(*shape: int, scale: float = 0.3) -> Array:
    return jnp.asarray(random.normal(0, scale, shape), jnp.float32)


def convolution(x: Array, channels: int, stride: int = 1) -> Array:
    kernel = weight(3, 3, x.shape[-1], channels)
    return lax.conv_general_dilated(x, kernel, (stride, stride), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))


def dense(x: Array, width: int) -> Array:
    return x @ weight(x.shape[-1], width) + weight(width)


def normalize(x: Array) -> Array:
    channels = x.shape[-1]
    variance = jnp.asarray(random.uniform(0.5, 1.5, channels), jnp.float32)
    return (x - weight(channels)) * (lax.rsqrt(variance + 1e-5) * (1 + weight(channels))) + weight(channels)


def max_pool(x: Array) -> Array:
    return lax.reduce_window(x, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")


def average_pool(x: Array) -> Array:
    return lax.reduce_window(x, 0.0, lax.add, (1, 2, 2, 1), (1, 2, 2, 1), "VALID") / 4


def classifier(image: Array) -> Array:
    with jax.named_scope("stem"):
        x = max_pool(jax.nn.relu(convolution(image, 8) + weight(8)))
    with jax.named_scope("residual"):
        with jax.named_scope("first"):
            y = jax.nn.relu(normalize(convolution(x, 8)))
        with jax.named_scope("second"):
            y = normalize(convolution(y, 8))
        x = jax.nn.relu(x + y)
    with jax.named_scope("head"):
        return jax.nn.softmax(dense(x.mean((1, 2)), 10))


def channels_first(image: Array) -> Array:
    x = image
    for name, channels in ("first", 8), ("second", 4):
        with jax.named_scope(name):
            x = jax.nn.relu(lax.conv(x, weight(channels, x.shape[1], 3, 3), (1, 1), "SAME") + weight(channels, 1, 1))
    return x


def batch_norm(image: Array) -> Array:
    with jax.named_scope("conv"):
        x = convolution(image, 8)
    with jax.named_scope("batch_norm"):
        x = normalize(x)
    return jax.nn.relu(x)


def log_softmax(features: Array) -> Array:
    return jax.nn.log_softmax(dense(features, 10))


def pooling(image: Array) -> Array:
    return average_pool(max_pool(image))


def attention(tokens: Array) -> Array:
    batch, length, width = tokens.shape

    def heads(name: str) -> Array:
        with jax.named_scope(name):
            return dense(tokens, width).reshape(batch, length, 2, width // 2)

    query, key, value = heads("query"), heads("key"), heads("value")
    with jax.named_scope("scores"):
        scores = jax.nn.softmax(jnp.einsum("bqhd,bkhd->bhqk", query, key) / (width // 2) ** 0.5)
    with jax.named_scope("mix"):
        return tokens + dense(jnp.einsum("bhqk,bkhd->bqhd", scores, value).reshape(tokens.shape), width)


def loop(state: Array) -> Array:
    matrix, bias = weight(8, 8), weight(8)
    return lax.fori_loop(0, 5, lambda _, x: jnp.tanh(x @ matrix + bias), state)


def wrong_rule(features: Array) -> Array:
    with jax.named_scope("hidden"):
        hidden = jax.nn.relu(dense(features, 16))
    with jax.named_scope("gate"):
        return dense(jnp.tanh(hidden) - jnp.exp(-hidden), 4)


EXAMPLES: list[tuple[Model, tuple[int, ...]]] = [
    (classifier, (1, 32, 32, 3)),
    (channels_first, (1, 3, 16, 16)),
    (batch_norm, (1, 16, 16, 3)),
    (log_softmax, (1, 16)),
    (pooling, (1, 16, 16, 4)),
    (attention, (1, 12, 16)),
    (loop, (1, 8)),
    (wrong_rule, (1, 8)),
]


def main() -> None:
    # Locations name files without their folders, and only the innermost frame.
    jax.config.update("jax_hlo_source_file_canonicalization_regex", r".*/")
    jax.config.update("jax_traceback_in_locations_limit", 1)
    for model, shape in EXAMPLES:
        exported = jax.export.export(jax.jit(model))(jax.ShapeDtypeStruct(shape, jnp.float32))
        Path(__file__).with_name(f"{model.__name__}.mlir").write_text(exported.mlir_module())


if __name__ == "__main__":
    main()
