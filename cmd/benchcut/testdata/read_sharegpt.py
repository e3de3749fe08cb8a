"""Usage: read_sharegpt.py DATASET FOLDER...

Loads packs as LLaMA-Factory does before it tokenises, and prints a line of JSON for each row.
"""

import json
import sys
import tempfile

from llamafactory.data.loader import _get_merged_dataset
from llamafactory.hparams import DataArguments, ModelArguments
from transformers import Seq2SeqTrainingArguments

for folder in sys.argv[2:]:
    data = DataArguments(dataset=sys.argv[1], dataset_dir=folder)
    with tempfile.TemporaryDirectory() as output:
        training = Seq2SeqTrainingArguments(output_dir=output, use_cpu=True)
        for row in _get_merged_dataset(data.dataset, ModelArguments(model_name_or_path="none"), data, training, "sft"):
            (prompt,), (response,) = row["_prompt"], row["_response"]
            texts = {"system": row["_system"], "prompt": prompt["content"], "response": response["content"]}
            print(json.dumps({**texts, "images": row["_images"], "videos": row["_videos"]}))
