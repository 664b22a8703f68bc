"""Usage: architectures.py SHARED FOLDER NAME

Exports one architecture with seeded weights, as FOLDER/NAME/model.mlirbc and io.npz. Names that begin with `jax_` need
the lab's JAX environment, and the others its PyTorch one.
"""

import sys
from pathlib import Path

import jax
import numpy as np


def torch_export(name):
    import make_torch
    import timm
    import torch
    import transformers
    from make_torch import Field, randomised
    from torchvision import models

    def tokens(count):
        mask = torch.ones(1, count).int()
        mask[:, 70:] = 0
        return torch.randint(0, 8000, (1, count)).int(), mask

    def t5():
        sizes = {"d_model": 384, "d_kv": 64, "d_ff": 1024, "num_layers": 6, "num_heads": 6}
        config = transformers.T5Config(vocab_size=8000, feed_forward_proj="gated-gelu", **sizes)
        return Field(transformers.T5EncoderModel(config), "last_hidden_state"), tokens(96)

    def qwen2():
        sizes = {"hidden_size": 384, "intermediate_size": 1024, "num_attention_heads": 6, "num_key_value_heads": 2}
        config = transformers.Qwen2Config(vocab_size=8000, num_hidden_layers=6, use_cache=False, **sizes)
        return Field(transformers.Qwen2ForCausalLM(config), "logits"), tokens(128)

    def wav2vec2():
        sizes = {"hidden_size": 384, "intermediate_size": 1536, "num_attention_heads": 6, "conv_dim": [256] * 7}
        config = transformers.Wav2Vec2Config(num_hidden_layers=6, **sizes)
        return Field(transformers.Wav2Vec2ForCTC(config), "logits"), (torch.randn(1, 32000),)

    make_torch.MODELS.update(
        convnext=lambda: randomised(models.convnext_tiny(layer_scale=0.3)),
        efficientnet=lambda: randomised(models.efficientnet_b0()),
        shufflenet=lambda: randomised(models.shufflenet_v2_x1_0()),
        swin=lambda: randomised(models.swin_t()),
        t5=t5,
        mobilevit=lambda: randomised(timm.create_model("mobilevit_xs"), 256),
        qwen2=qwen2,
        regnet=lambda: randomised(models.regnet_y_800mf()),
        wav2vec2=wav2vec2,
    )
    model, tensors = make_torch.build(name)
    inputs = [tensor.numpy() for tensor in tensors]
    return make_torch.to_stablehlo(torch.export.export(model, tensors), inputs), inputs, model(*tensors).numpy()


def jax_mixer():
    import flax.linen as nn
    from make_jax import flax_case

    class Mixer(nn.Module):
        @nn.compact
        def __call__(self, x):
            def mlp(x, width):
                hidden = nn.gelu(nn.Dense(width)(x))
                return nn.Dense(x.shape[-1])(hidden)

            x = nn.Conv(256, (16, 16), 16)(x).reshape(x.shape[0], -1, 256)
            for _ in range(8):
                x += mlp(nn.LayerNorm()(x).swapaxes(1, 2), 128).swapaxes(1, 2)
                x += mlp(nn.LayerNorm()(x), 1024)
            return nn.Dense(1000)(nn.LayerNorm()(x).mean(1))

    case = flax_case(Mixer(), 1, 224, 224, 3)
    function = jax.jit(case.fn)
    return jax.export.export(function)(*case.inputs), case.inputs, function(*case.inputs)


def main(shared, folder, name):
    sys.path.append(f"{shared}/models")
    sys.dont_write_bytecode = True
    jax.config.update("jax_traceback_in_locations_limit", 0)
    exported, inputs, result = jax_mixer() if name == "jax_mixer" else torch_export(name)
    case = Path(folder, name)
    case.mkdir(parents=True, exist_ok=True)
    np.savez(case / "io.npz", output_0=result, **{f"input_{index}": x for index, x in enumerate(inputs)})
    (case / "model.mlirbc").write_bytes(exported.mlir_module_serialized)


if __name__ == "__main__":
    main(*sys.argv[1:])
