"""Exports models as their users would, each as a folder for score.py: make_models.py FOLDER [PATTERN...]"""

import fnmatch
import sys
from functools import partial
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

RNG = np.random.default_rng(0)
v1 = tf.compat.v1


def normal(*shape):
    return RNG.standard_normal(shape).astype(np.float32)


def tokens(*shape):
    """The second sequence ends in padding."""
    ids = RNG.integers(1, 50, shape).astype(np.int32)
    ids[1:, shape[1] // 2 :] = 0
    return ids


def save_io(folder, inputs, outputs):
    arrays = {f"input_{index}": x for index, x in enumerate(inputs)}
    np.savez(
        folder / "io.npz", **arrays, **{f"output_{i}": np.asarray(y) for i, y in enumerate(tf.nest.flatten(outputs))}
    )


def export(model, inputs, folder):
    """With biases off zero and statistics that fit, so that a signal reaches the outputs."""
    for weight in model.trainable_weights:
        if weight.ndim == 1:
            weight.assign_add(0.1 * normal(*weight.shape))
    given = inputs if len(inputs) > 1 else inputs[0]
    for layer in model.layers:
        if isinstance(layer, layers.BatchNormalization):
            layer.momentum = 0.0
    # Statistics of too few samples would magnify rounding.
    model(
        given
        if len(inputs) > 1 or given.dtype.kind != "f"
        else normal(24, *given.shape[1:]) * given.std() + given.mean(),
        training=True,
    )
    model.export(folder / "saved_model", verbose=False)
    saved = tf.saved_model.load(folder / "saved_model")
    save_io(folder, inputs, saved.serve(given))


def application(name, size, folder):
    model = getattr(keras.applications, name)(weights=None, input_shape=(size, size, 3), classifier_activation=None)
    export(model, [normal(2, size, size, 3) * 60 + 128], folder)


def functional(build, inputs, open_axes, folder):
    """Axes up to `open_axes` have no fixed size."""
    shapes = [[None] * (open_axes - 1) + list(x.shape[open_axes:]) for x in inputs]
    slots = [keras.Input(shapes[index], dtype=x.dtype.name, name=f"input_{index}") for index, x in enumerate(inputs)]
    export(keras.Model(slots if len(slots) > 1 else slots[0], build(*slots)), inputs, folder)


def recurrent(ids):
    x = layers.Embedding(50, 8, mask_zero=True)(ids)
    x = layers.Bidirectional(layers.LSTM(6, return_sequences=True, dropout=0.1))(x)
    x = layers.GRU(5, return_sequences=True)(x)
    return (
        layers.SimpleRNN(4, go_backwards=True)(x),
        layers.GlobalAveragePooling1D()(x),
        layers.TimeDistributed(layers.Dense(2))(x),
    )


def transformer(ids, others):
    x, y = layers.Embedding(50, 16, mask_zero=True)(ids), layers.Embedding(50, 16)(others)
    x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 8, dropout=0.1)(x, x, use_causal_mask=True))
    x = layers.RMSNormalization()(x + layers.GroupQueryAttention(4, 4, 2)(x, y))
    x = layers.Dense(16)(layers.Dropout(0.1)(layers.Dense(32, activation="gelu")(x)))
    return layers.Dense(3, activation="softmax")(layers.Attention()([x, y]) + layers.AdditiveAttention()([x, y]))


def segmenter(image):
    x = skip = layers.PReLU(shared_axes=[1, 2])(layers.Conv2D(8, 3, padding="same")(layers.Rescaling(0.5)(image)))
    x = layers.SeparableConv2D(8, 3, strides=2, padding="same", activation="silu")(x)
    x = layers.GroupNormalization(2)(layers.DepthwiseConv2D(3, dilation_rate=2, padding="same")(x))
    x = layers.Conv2DTranspose(4, 3, strides=2, padding="same", activation="elu")(
        layers.AveragePooling2D(3, 2, "same")(x)
    )
    x = layers.Concatenate()([layers.UpSampling2D(interpolation="bilinear")(x), skip])
    x = layers.Cropping2D(1)(layers.ZeroPadding2D(1)(layers.UpSampling2D()(layers.MaxPooling2D()(x))))
    return layers.Conv2D(2, 3, dilation_rate=3, padding="same", activation="mish")(x)


def audio(wave):
    mel = layers.MelSpectrogram(fft_length=64, sequence_stride=32, num_mel_bins=8, sampling_rate=8000)(wave)
    x = layers.Conv1D(6, 3, padding="causal", dilation_rate=2, activation="hard_silu")(layers.Permute((2, 1))(mel) / 40)
    x = layers.SeparableConv1D(6, 3, dilation_rate=2, padding="same")(layers.MaxPooling1D()(x))
    return layers.GlobalMaxPooling1D()(layers.Conv1DTranspose(3, 4, 2)(layers.UpSampling1D()(x)))


def video(frames):
    x = layers.ConvLSTM2D(3, 3, padding="same", return_sequences=True)(frames)
    return layers.Flatten()(
        layers.Conv3DTranspose(2, 2, 2)(layers.MaxPooling3D()(layers.Conv3D(4, 2, padding="same")(x)))
    )


def tabular(numbers, ids):
    buckets = layers.Discretization([-1.0, 0.0, 1.0], output_mode="multi_hot")(numbers)
    counts = layers.CategoryEncoding(50, output_mode="count")(ids)
    x = layers.Concatenate()(
        [layers.Normalization(mean=0.3, variance=2.0)(numbers), ops.cast(buckets, "float32"), counts]
    )
    x = layers.UnitNormalization()(layers.Dense(8, activation="selu")(x))
    return layers.Dot(1)([x, x * 2]), ops.argmax(x, -1), *ops.top_k(x, 2), layers.RepeatVector(2)(x)


def vision_transformer(image):
    x = layers.CenterCrop(16, 16)(layers.Resizing(20, 20)(image))
    x = layers.Dense(8)(layers.Reshape((16, 48))(ops.image.extract_patches(x, 4)))
    return layers.EinsumDense("abc,cd->abd", (None, 3), bias_axes="d")(x + layers.MultiHeadAttention(2, 4)(x, x))


def save_function(function, specs, inputs, folder, variables=()):
    module = tf.Module()
    module.weights, module.function = list(variables), tf.function(function, input_signature=specs)
    tf.saved_model.save(module, folder / "saved_model", signatures=module.function)
    save_io(folder, inputs, module.function(*inputs))


def detector(folder):
    """Decodes boxes, suppresses them image by image and pads the results, as the Object Detection API does."""
    head = tf.Variable(normal(3, 3, 3, 7) / 3)

    def keep_best(found):
        boxes, scores = found
        chosen = tf.where(scores > 0.4)[:, 0]
        boxes, scores = tf.gather(boxes, chosen), tf.gather(scores, chosen)
        kept = tf.image.non_max_suppression(boxes, scores, 6, 0.3)
        return tf.pad(tf.gather(boxes, kept), [[0, 6 - tf.shape(kept)[0]], [0, 0]])

    def detect(input_0):
        raw = tf.nn.conv2d(tf.image.resize(tf.cast(input_0, tf.float32) / 128 - 1, [16, 16]), head, 4, "SAME")
        centres = tf.stack(tf.meshgrid(*[tf.linspace(0.1, 0.9, 4)] * 2, indexing="ij"), -1) + raw[..., :2] / 10
        sizes, batch = tf.exp(raw[..., 2:4]) / 5, tf.shape(raw)[0]
        boxes = tf.reshape(tf.concat([centres - sizes, centres + sizes], -1), [batch, -1, 4])
        scores = tf.sigmoid(tf.reshape(raw[..., 4:], [batch, -1, 3]))
        combined = tf.image.combined_non_max_suppression(boxes[:, :, None], scores, 3, 5)
        best = tf.reduce_max(scores, -1)
        padded = tf.image.non_max_suppression_padded(boxes, best, 4, pad_to_max_output_size=True)
        return (
            *combined,
            keep_best((boxes[0], best[0])),
            tf.map_fn(keep_best, (boxes, best), fn_output_signature=tf.float32),
            *padded,
        )

    image = RNG.integers(0, 256, (2, 20, 24, 3)).astype(np.uint8)
    save_function(detect, [tf.TensorSpec([None, None, None, 3], tf.uint8)], [image], folder, [head])


def greedy_decoder(folder):
    table, weights = tf.Variable(normal(20, 8)), tf.Variable(normal(8, 20))

    def decode(input_0):
        found, state = tf.TensorArray(tf.int32, 6, element_shape=[None]), tf.nn.embedding_lookup(table, input_0)
        for step in tf.range(6):
            token = tf.argmax(state @ weights, -1, tf.int32)
            found, state = found.write(step, token), tf.tanh(state + tf.nn.embedding_lookup(table, token))
            if tf.reduce_sum(state) > 0:
                state = -state
        return tf.transpose(found.stack()), state

    save_function(decode, [tf.TensorSpec([None], tf.int32)], [np.int32([3, 7, 11])], folder, [table, weights])


def from_jax(folder):
    import jax
    from jax.experimental import jax2tf

    def model(weights, x):
        x = jax.nn.gelu(
            jax.lax.conv_general_dilated(x, weights[0], (2, 2), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))
        )
        x = jax.lax.scan(lambda state, row: (jax.numpy.tanh(state + row), None), x[:, 0], x.swapaxes(0, 1))[0]
        return jax.nn.softmax(x.reshape(x.shape[0], -1) @ weights[1])

    weights = [tf.Variable(normal(3, 3, 3, 4) / 3), tf.Variable(normal(16, 5))]
    converted = jax2tf.convert(
        model, polymorphic_shapes=[None, "b, ..."], native_serialization_platforms=["cuda", "cpu"]
    )
    spec = tf.TensorSpec([None, 8, 8, 3])
    save_function(lambda input_0: converted(weights, input_0), [spec], [normal(3, 8, 8, 3)], folder, weights)


def version_one(resources, folder):
    """Variables of either kind, a switch for training, and a loop over tensor arrays."""
    v1.disable_control_flow_v2()
    with tf.Graph().as_default(), v1.Session() as session:
        x, training = v1.placeholder(tf.float32, [None, 5, 3]), v1.placeholder_with_default(False, [])
        weights, bias = (v1.Variable(normal(*shape), use_resource=resources) for shape in [(3, 3), (3,)])
        steps = tf.transpose(tf.cond(training, lambda: tf.nn.dropout(x, 0.5), lambda: x), [1, 0, 2])
        y = tf.scan(lambda state, row: tf.tanh(state @ weights + row + bias), steps)
        session.run(v1.global_variables_initializer())
        v1.saved_model.simple_save(session, str(folder / "saved_model"), {"input_0": x}, {"output_0": y})
        save_io(folder, [example := normal(2, 5, 3)], session.run(y, {x: example}))
    v1.enable_control_flow_v2()


def frozen_with_switches(folder):
    """By default, freezing turns loops and branches into those of TensorFlow 1."""
    model = keras.Sequential([keras.Input((6, 3)), layers.GRU(4, return_sequences=True), layers.LSTM(3)])

    def serve(input_0):
        y = model(input_0)
        return tf.cond(tf.reduce_sum(y) > 0, lambda: y + 1, lambda: y * 2), tf.switch_case(
            tf.shape(y)[0], [lambda: y, lambda: -y]
        )

    function = tf.function(serve).get_concrete_function(tf.TensorSpec([None, 6, 3]))
    (folder / "frozen.pb").write_bytes(
        convert_variables_to_constants_v2(function).graph.as_graph_def().SerializeToString()
    )
    save_io(folder, [example := normal(2, 6, 3)], function(example))


APPLICATIONS = {"ResNet50": 64, "EfficientNetB0": 64, "MobileNetV3Small": 96, "DenseNet121": 64, "ConvNeXtTiny": 64}
MODELS = {
    **{f"keras_{name}": partial(application, name, size) for name, size in APPLICATIONS.items()},
    "jax2tf": from_jax,
    "recurrent": partial(functional, recurrent, [tokens(2, 7)], 1),
    "recurrent_any_length": partial(functional, recurrent, [tokens(2, 7)], 2),
    "transformer": partial(functional, transformer, [tokens(2, 6), tokens(2, 5)], 2),
    "segmenter": partial(functional, segmenter, [normal(2, 16, 16, 3)], 1),
    "segmenter_any_size": partial(functional, segmenter, [normal(2, 16, 24, 3)], 3),
    "audio": partial(functional, audio, [normal(2, 512)], 1),
    "video": partial(functional, video, [normal(2, 4, 6, 6, 2)], 1),
    "tabular": partial(functional, tabular, [normal(3, 4), tokens(3, 6)], 1),
    "vision_transformer": partial(functional, vision_transformer, [normal(2, 24, 24, 3)], 1),
    "detector": detector,
    "greedy_decoder": greedy_decoder,
    "v1_references": partial(version_one, False),
    "v1_resources": partial(version_one, True),
    "frozen_with_switches": frozen_with_switches,
}


def main():
    for name, write in MODELS.items():
        folder = Path(sys.argv[1]) / name
        if (
            any(fnmatch.fnmatch(name, pattern) for pattern in sys.argv[2:] or ["*"])
            and not (folder / "io.npz").exists()
        ):
            keras.utils.set_random_seed(0)
            folder.mkdir(parents=True, exist_ok=True)
            write(folder)


if __name__ == "__main__":
    main()
