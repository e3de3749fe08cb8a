"""Usage: read_pack.py (HOW FOLDER)...

Loads packs with the libraries that they are for, and prints a line of JSON for each.
"""

import glob
import hashlib
import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import datasets
import PIL.Image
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


def decode(mp4: bytes, width: int, height: int) -> list[Image]:
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        "-",
        "-fps_mode",
        "passthrough",
        "-pix_fmt",
        "gray",
        "-f",
        "rawvideo",
        "-",
    ]
    raw, size = subprocess.run(command, input=mp4, stdout=subprocess.PIPE, check=True).stdout, width * height
    return [PIL.Image.frombytes("L", (width, height), raw[at : at + size]) for at in range(0, len(raw), size)]


def resampled(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        about = row.get("json", row)
        if mp4 := row.get("mp4"):
            images = decode(mp4["bytes"] if isinstance(mp4, dict) else mp4, about["width"], about["height"])
        else:
            images = row.get("images") or [row[f"{i:04}.jpg"] for i in range(about["frames"])]
        figures = {name: about[name] for name in ["fps", "width", "height", "frames", "duration"]}
        yield {"caption": row["txt"], "about": figures, "frames": [number(image) for image in images]}


def undecoded(dataset: datasets.Dataset) -> datasets.Dataset:
    """The library decodes video only with torchcodec."""
    is_video = isinstance(dataset.features.get("mp4"), datasets.Video)
    return dataset.cast_column("mp4", datasets.Video(decode=False)) if is_video else dataset


def shards(folder: str) -> list[str]:
    return sorted(glob.glob(folder + "/*.tar"))


def load(how: str, folder: str) -> Iterator[Row]:
    if how == "folder":
        return requests(datasets.load_dataset(folder, split="test"))
    if how == "tars":
        return requests(datasets.load_dataset("webdataset", data_files=shards(folder), split="train"))
    if how == "webdataset":
        return requests(wds.WebDataset(shards(folder), shardshuffle=False).decode("pil"))
    if how == "splits":
        splits = datasets.load_dataset(folder).items()
        return ({"split": name, "clip": r.get("json", r)["clip_id"]} for name, rows in splits for r in undecoded(rows))
    if how == "resampled-folder":
        return resampled(undecoded(datasets.load_dataset(folder, split="train")))
    if how == "resampled-webdataset":
        return resampled(wds.WebDataset(shards(folder), shardshuffle=False).decode("pil"))
    return clips(folder)


for how, folder in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    print(json.dumps(list(load(how, folder))))
