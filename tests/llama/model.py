"""A small instruction model as llama.cpp wants it. Its makers' own files are converted here, in eight bits."""

import json

import gguf

from steadfact.local.bundle import ROOT
from steadfact_models.catalog import TOKENIZER, WEIGHTS, Model
from steadfact_models.prepare.checkpoint import Checkpoint, published

_CONFIG = "config.json"
_EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0
_MODEL = Model(
    name="llama",
    repository="HuggingFaceTB/SmolLM2-360M-Instruct",
    revision="a10cc1512eabd3dde888204e902eca88bddb4951",
    checksums={
        WEIGHTS: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
        _CONFIG: "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee",
        TOKENIZER: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
    },
    max_tokens=8192,
)


def converted():
    path = ROOT / ".cache" / f"{_MODEL.folder}.gguf"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        _write(_MODEL, partial := path.with_suffix(".part"))
        partial.rename(path)
    return path


def _write(model, path):
    config = json.loads(published(model, _CONFIG).read_bytes())
    writer = gguf.GGUFWriter(path, "llama")
    _describe(writer, config)
    _add_vocabulary(writer, json.loads(published(model, TOKENIZER).read_bytes()), config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    checkpoint = Checkpoint(published(model, WEIGHTS))
    for name in checkpoint.names(""):
        tensor, theirs = checkpoint(name), names.get_name(name, try_suffixes=[".weight"])
        if count := heads.get(name.split(".")[-2]):
            # A head's rotated pairs lie in its two halves, and llama.cpp wants them side by side.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        if tensor.ndim == 1:
            writer.add_tensor(theirs, tensor)
        else:
            writer.add_tensor(theirs, gguf.quantize(tensor, _EIGHT_BITS), raw_dtype=_EIGHT_BITS)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_vocabulary(writer, tokenizer, config):
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {each["content"] for each in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
