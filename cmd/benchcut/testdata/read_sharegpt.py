"""Usage: read_sharegpt.py DATASET FOLDER...

Loads packs as LLaMA-Factory does before it tokenises, and prints a line of JSON for each row.
"""

import json
import sys
import tempfile
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec

# LLaMA-Factory imports torchaudio, whose wheel needs CUDA. Its loader decodes no sound.
sys.modules["torchaudio"] = module_from_spec(ModuleSpec("torchaudio", None))

from llamafactory.data.loader import _get_merged_dataset  # noqa: E402
from llamafactory.hparams import DataArguments, ModelArguments  # noqa: E402
from transformers import Seq2SeqTrainingArguments  # noqa: E402

for folder in sys.argv[2:]:
    data = DataArguments(dataset=sys.argv[1], dataset_dir=folder)
    with tempfile.TemporaryDirectory() as output:
        training = Seq2SeqTrainingArguments(output_dir=output, use_cpu=True)
        for row in _get_merged_dataset(data.dataset, ModelArguments(model_name_or_path="none"), data, training, "sft"):
            (prompt,), (response,) = row["_prompt"], row["_response"]
            texts = {"system": row["_system"], "prompt": prompt["content"], "response": response["content"]}
            print(json.dumps({**texts, "images": row["_images"], "videos": row["_videos"]}))
