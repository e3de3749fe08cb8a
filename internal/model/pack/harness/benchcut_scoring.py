"""Scores replies to the requests of a pack, by calling `benchcut score`."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

# Each task's figures, in percent, by the metric's name.
Figures = dict[str, dict[str, float]]


class Reply(NamedTuple):
    """What a model wrote. Its text is None where the request failed, which is not scored as wrong."""

    request_id: str
    text: str | None
    cut_off: bool = False

    def as_batch_result(self) -> dict[str, Any]:
        if self.text is None:
            return {"custom_id": self.request_id, "error": {"message": "the request failed"}}
        choice = {"finish_reason": "length" if self.cut_off else "stop", "message": {"content": self.text}}
        return {"custom_id": self.request_id, "response": {"status_code": 200, "body": {"choices": [choice]}}}


class Pack:
    """A folder that `benchcut pack` wrote."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.program = find_program(folder)  # now, before any request is paid for
        self.gold: dict[str, list[dict[str, Any]]] = {}
        with open(folder / "gold.jsonl", encoding="utf-8") as lines:
            for line in map(json.loads, lines):
                self.gold.setdefault(line["custom_id"], []).append(line)

    def metrics(self, request_id: str) -> list[str]:
        """Names the metrics of a request's task, the headline first."""
        return [metric["key"] for metric in self.gold[request_id][0]["benchcut"]["run"]["task"]["metrics"]]

    def score(self, replies: list[Reply]) -> Figures:
        """Gives the figures of some replies together."""
        return self._score(replies, [line for reply in replies for line in self.gold[reply.request_id]])

    def score_one(self, reply: Reply) -> float | None:
        """Gives what one reply earns by itself, from 0 to 1, or None if it cannot be scored."""
        lines = json.loads(json.dumps(self.gold[reply.request_id]))
        for line in lines:
            line["benchcut"]["run"].pop("circular", None)
            line["benchcut"]["item"].pop("rotation", None)
        for figures in self._score([reply], lines).values():
            headline = figures.get(self.metrics(reply.request_id)[0])
            return None if headline is None else headline / 100
        return None

    def _score(self, replies: list[Reply], gold: list[dict[str, Any]]) -> Figures:
        if all(reply.text is None for reply in replies):
            return {}
        with tempfile.TemporaryDirectory() as temp:
            gold_file = write_lines(Path(temp, "gold.jsonl"), gold)
            results = write_lines(Path(temp, "results.jsonl"), (reply.as_batch_result() for reply in replies))
            command = [self.program, "score", results, "--gold", gold_file, "--json"]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        scores = json.loads(done.stdout)
        return {
            report["task"]: {f["key"]: f["value"] for f in report["figures"] if f["value"] is not None}
            for report in scores.get("reports", [scores])
        }


def find_program(folder: Path) -> str:
    """Takes $BENCHCUT, else the benchcut on PATH, else the one that wrote the pack."""
    writer = folder / ".benchcut-pack" / "program"
    names = [os.environ.get("BENCHCUT", ""), "benchcut", writer.read_text("utf-8") if writer.exists() else ""]
    for name in names:
        if path := shutil.which(name):
            return path
    raise RuntimeError("this task scores with benchcut: put it on PATH, or set BENCHCUT to its path")


def write_lines(path: Path, values: Iterable[dict[str, Any]]) -> str:
    path.write_text("".join(json.dumps(value) + "\n" for value in values), encoding="utf-8")
    return str(path)
