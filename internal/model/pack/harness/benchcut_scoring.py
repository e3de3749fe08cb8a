"""Scores replies to the requests of a pack, by calling `benchcut score`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

# Each task's figures, in percent, by the metric's name.
Figures = dict[str, dict[str, float]]

# The kinds of metric that only a judge can give, and those that one reply has no share of.
JUDGED = ("judge", "judge_score")
CORPUS = ("bleu_4", "cider_d")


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
        self.warned: set[tuple[str, str]] = set()
        self.gold: dict[str, list[dict[str, Any]]] = {}
        with open(folder / "gold.jsonl", encoding="utf-8") as lines:
            for line in map(json.loads, lines):
                self.gold.setdefault(line["custom_id"], []).append(line)

    def metrics(self, request_id: str) -> dict[str, str]:
        """Gives the kind of each metric of a request's task by its name, the headline first."""
        return {m["key"]: m["credit"] for m in self.gold[request_id][0]["benchcut"]["run"]["task"]["metrics"]}

    def score(self, replies: list[Reply]) -> Figures:
        """Gives the figures of some replies together, and names those that it cannot give."""
        reports = self._reports(replies, [line for reply in replies for line in self.gold[reply.request_id]])
        figures = {report["task"]: figures_of(report) for report in reports}
        for request_id, _, _ in replies:
            task = self.gold[request_id][0]["benchcut"]["run"]["task"]["name"]
            for key, kind in self.metrics(request_id).items():
                if kind in JUDGED and key not in figures.get(task, {}) and (task, key) not in self.warned:
                    self.warned.add((task, key))
                    print(f"benchcut: {key} of task {task} needs a judge, so it has no figure here; "
                          "import the replies, and run `benchcut score --judge`", file=sys.stderr)
        return figures

    def score_one(self, reply: Reply) -> tuple[float, str] | None:
        """Gives what one reply earns by itself, from 0 to 1, and what that is. It is None if it cannot be scored."""
        lines = json.loads(json.dumps(self.gold[reply.request_id]))
        for line in lines:
            line["benchcut"]["run"].pop("circular", None)
            line["benchcut"]["item"].pop("rotation", None)
        for report in self._reports([reply], lines):
            figures = figures_of(report)
            for key, kind in self.metrics(reply.request_id).items():
                if key in figures and kind not in CORPUS:
                    return figures[key] / 100, f"{key} of this reply alone"
            if report["n_items"] > 0:
                return float(report["unparsed"] == 0), "whether an answer was read, as no metric scores one reply alone"
        return None

    def _reports(self, replies: list[Reply], gold: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if all(reply.text is None for reply in replies):
            return []
        with tempfile.TemporaryDirectory() as temp:
            gold_file = write_lines(Path(temp, "gold.jsonl"), gold)
            results = write_lines(Path(temp, "results.jsonl"), (reply.as_batch_result() for reply in replies))
            command = [self.program, "score", results, "--gold", gold_file, "--json"]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        scores = json.loads(done.stdout)
        return list(scores.get("reports", [scores]))


def figures_of(report: dict[str, Any]) -> dict[str, float]:
    return {f["key"]: f["value"] for f in report["figures"] if f["value"] is not None}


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
