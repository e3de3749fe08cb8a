"""Usage: read_pack.py (HOW FOLDER)...

Loads packs with the libraries that they are for, and prints a line of JSON for each.
"""

import glob
import hashlib
import json
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import datasets
import webdataset as wds
from PIL.Image import Image

Row = dict[str, Any]


def number(image: Image) -> int:
    """Reads the strip of a frame of numbered video."""
    grey = image.convert("L")
    cells = [grey.getpixel(((2 * bit + 1) * grey.width // 32, grey.height // 30)) for bit in range(16)]
    return sum(1 << bit for bit, level in enumerate(cells) if level > 127)


def requests(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        about = row.get("json", row)
        images = row["images"] if about is row else [row[p["image"]] for p in about["content"] if p["type"] == "image"]
        frames = [number(image) for image in images]
        yield {"id": about["id"], "prompt": about["prompt"], "answer": about["answer"], "frames": frames}


def clips(folder: str) -> Iterator[Row]:
    """Gives each clip's digest, caption and label."""
    tars = shards(folder)
    for row in wds.WebDataset(tars, shardshuffle=False) if tars else datasets.load_dataset(folder, split="train"):
        labels = json.loads(row["json"])["labels"] if tars else json.loads(row["labels"])
        caption = row["txt"].decode() if tars else row["txt"]
        yield {"id": hashlib.sha256(row["mp4"]).hexdigest(), "prompt": caption, "answer": labels["action"]}


def shards(folder: str) -> list[str]:
    return sorted(glob.glob(folder + "/*.tar"))


def load(how: str, folder: str) -> Iterator[Row]:
    if how == "folder":
        return requests(datasets.load_dataset(folder, split="test"))
    if how == "tars":
        return requests(datasets.load_dataset("webdataset", data_files=shards(folder), split="train"))
    if how == "webdataset":
        return requests(wds.WebDataset(shards(folder), shardshuffle=False).decode("pil"))
    return clips(folder)


for how, folder in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    print(json.dumps(list(load(how, folder))))
