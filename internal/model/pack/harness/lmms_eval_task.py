"""The functions of the lmms-eval tasks in this folder: lmms-eval --include_path FOLDER --tasks benchcut"""

import json
import math
import sys
from functools import cache
from pathlib import Path
from typing import Any

from PIL import Image

# lmms-eval loads this file by its path, once for each function that a task names.
FOLDER = Path(__file__).resolve().parent
sys.path.append(str(FOLDER))
from benchcut_scoring import Pack, Reply, find_program  # noqa: E402

find_program(FOLDER)  # before any request is paid for

Doc = dict[str, str]

# What lmms-eval gives in place of a reply when a request has failed.
FAILED = "[LMMS_EVAL_REQUEST_FAILED"


@cache
def pack() -> Pack:
    return Pack(FOLDER)


def load(part: dict[str, str]) -> dict[str, Any]:
    kind = part["type"]
    if kind == "text":
        return part
    path = FOLDER / part[kind]
    return {"type": kind, "url": Image.open(path).convert("RGB") if kind == "image" else str(path)}


def doc_to_messages(doc: Doc) -> list[dict[str, Any]]:
    return [{"role": m["role"], "content": [load(part) for part in m["content"]]} for m in json.loads(doc["messages"])]


def doc_to_visual(doc: Doc) -> list[Any]:
    """For the models that take text and pictures apart."""
    return [part["url"] for part in doc_to_messages(doc)[-1]["content"] if part["type"] != "text"]


def doc_to_text(doc: Doc) -> str:
    return "\n\n".join("".join(part.get("text", "") for part in m["content"]) for m in json.loads(doc["messages"]))


def process_results(doc: Doc, results: list[str | None]) -> dict[str, dict[str, Any]]:
    text = results[0] or ""
    reply = {"id": doc["id"], "reply": None if text.startswith(FAILED) else text}
    return {metric: {"metric": metric, **reply} for metric in pack().metrics(doc["id"])}


def aggregate(results: list[dict[str, Any]]) -> float:
    """Gives one metric of one task, in percent, or NaN where it has no figure."""
    replies = {result["id"]: Reply(result["id"], result["reply"]) for result in results}
    if failed := sum(reply.text is None for reply in replies.values()):
        print(f"benchcut: {failed} of {len(replies)} requests failed, and are not scored", file=sys.stderr)
    for figures in pack().score(list(replies.values())).values():
        return figures.get(results[0]["metric"], math.nan)
    return math.nan
