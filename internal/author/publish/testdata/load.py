"""Loads a published folder with mlcroissant and datasets, and prints what each one reads."""

import json
import sys
from pathlib import Path

import datasets
import mlcroissant
import yaml  # type: ignore[import-untyped]


def text(value: object) -> object:
    """mlcroissant gives text as bytes."""
    if isinstance(value, list):
        return [text(member) for member in value]
    return value.decode() if isinstance(value, bytes) else value


folder, config, split = sys.argv[1:]
croissant = mlcroissant.Dataset(jsonld=Path(folder, "croissant.json"))
print("croissant warnings:", json.dumps(sorted(croissant.metadata.issues.warnings)))
for record_set in croissant.metadata.record_sets:
    for record in croissant.records(record_set.uuid):
        if record_set.uuid == f"{config}-{split}":
            print("croissant:", json.dumps({key.split("/")[1]: text(value) for key, value in record.items()}))
for row in datasets.load_dataset(folder, config, split=split):
    print("datasets:", json.dumps(row))
print("clips:", datasets.load_dataset(folder, "clips", split="test")[:]["end_sec"])
print("citation:", json.dumps(yaml.safe_load(Path(folder, "CITATION.cff").read_text(encoding="utf-8"))))
