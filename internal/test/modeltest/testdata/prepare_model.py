"""Usage: prepare_model.py MODEL transformers|gguf FOLDER

Downloads a SmolVLM model and writes it in a server's form, set to see each image as one small tile.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import gguf
import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

SIDE = 256
Tensors = dict[str, torch.Tensor]


def read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def for_transformers(model: Path, out: Path) -> None:
    config = read(model / "config.json")
    tokens = (SIDE // config["vision_config"]["patch_size"] // config["scale_factor"]) ** 2
    side = {"longest_edge": SIDE}
    changes: dict[str, dict[str, object]] = {
        "preprocessor_config.json": {"do_image_splitting": False, "size": side, "max_image_size": side},
        "processor_config.json": {"image_seq_len": tokens},
    }
    for file in model.iterdir():
        if file.name in changes:
            (out / file.name).write_text(json.dumps(read(file) | changes[file.name]), encoding="utf-8")
        elif file.is_file():
            shutil.copyfile(file, out / file.name)


def finish(writer: gguf.GGUFWriter, tensors: Tensors, names: gguf.TensorNameMap) -> None:
    for name, tensor in tensors.items():
        # conda-forge's llama.cpp has no instructions for half precision, which makes that very slow.
        data = tensor.float().contiguous().numpy()
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), data)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def pair_halves(weight: torch.Tensor, heads: int) -> torch.Tensor:
    """llama.cpp rotates neighbouring rows of a head, where transformers rotates its two halves."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).transpose(1, 2).reshape(weight.shape)


def add_vocabulary(writer: gguf.GGUFWriter, model: Path) -> None:
    tokenizer = read(model / "tokenizer.json")
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids["<|im_start|>"])
    writer.add_eos_token_id(ids["<end_of_utterance>"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read(model / "chat_template.json")["chat_template"])


def write_text(model: Path, weights: Tensors, out: Path) -> None:
    config = read(model / "config.json")["text_config"]
    writer = gguf.GGUFWriter(out, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(float(config["rope_theta"]))
    add_vocabulary(writer, model)
    tensors = {}
    for name, tensor in weights.items():
        if "text_model" not in name and "lm_head" not in name:
            continue
        heads = {"q_proj": "num_attention_heads", "k_proj": "num_key_value_heads"}.get(name.split(".")[-2])
        tensors[name.replace("text_model.", "")] = pair_halves(tensor, config[heads]) if heads else tensor
    finish(writer, tensors, gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]))


def write_vision(model: Path, weights: Tensors, out: Path) -> None:
    whole = read(model / "config.json")
    config, images = whole["vision_config"], read(model / "preprocessor_config.json")
    tensors = {name: tensor for name, tensor in weights.items() if "vision_model" in name or "connector" in name}
    # A smaller tile takes every n-th position, as transformers does.
    positions = "model.vision_model.embeddings.position_embedding.weight"
    patches, step = config["image_size"] // config["patch_size"], config["image_size"] // SIDE
    tensors[positions] = tensors[positions].reshape(patches, patches, -1)[::step, ::step].flatten(0, 1)
    layer = tensors["model.vision_model.encoder.layers.0.mlp.fc1.weight"]
    layers = sum(name.endswith("mlp.fc1.weight") for name in tensors)

    writer = gguf.GGUFWriter(out, "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(whole["text_config"]["hidden_size"])
    writer.add_vision_image_size(SIDE)
    writer.add_vision_preproc_image_size(SIDE)
    writer.add_vision_patch_size(config["patch_size"])
    writer.add_vision_embedding_length(config["hidden_size"])
    writer.add_vision_feed_forward_length(layer.shape[0])
    writer.add_vision_block_count(layers)
    writer.add_vision_head_count(config["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(config["layer_norm_eps"])
    writer.add_vision_projector_scale_factor(whole["scale_factor"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean(images["image_mean"])
    writer.add_vision_image_std(images["image_std"])
    finish(writer, tensors, gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, layers))


def main(name: str, form: str, folder: str) -> None:
    model = Path(snapshot_download(name, allow_patterns=["*.json", "*.txt", "model.safetensors"]))
    out = Path(tempfile.mkdtemp(dir=Path(folder).parent))
    if form == "transformers":
        for_transformers(model, out)
    else:
        weights = load_file(model / "model.safetensors")
        write_text(model, weights, out / "text.gguf")
        write_vision(model, weights, out / "vision.gguf")
    out.rename(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
