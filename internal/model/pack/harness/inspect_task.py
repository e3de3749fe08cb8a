"""Runs the pack in this folder with Inspect: inspect eval task.py --model PROVIDER/MODEL"""

import math
from pathlib import Path

from anyio import to_thread
from benchcut_scoring import Pack, Reply
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import TaskState, generate

PACK = Pack(Path(__file__).resolve().parent)


@metric
def figures() -> Metric:
    """The benchmark's own metrics, in percent. With several tasks, a name begins with its task's."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        by_task = PACK.score([Reply(**sample.score.metadata) for sample in scores])
        return {
            f"task_{name}_{key}" if len(by_task) > 1 else key: value
            for name, values in by_task.items()
            for key, value in values.items()
        }

    return compute


@scorer(metrics=[figures()])
def benchcut_score() -> Scorer:
    """Reads a reply as `benchcut score` does."""

    async def score(state: TaskState, target: Target) -> Score:
        stop = state.output.stop_reason
        text = None if stop == "content_filter" else state.output.completion
        reply = Reply(str(state.sample_id), text, cut_off=stop in ("max_tokens", "model_length"))
        # Inspect keeps a sample whose value is NaN from the metrics, so only one that is not scored may have that.
        value, meaning = await to_thread.run_sync(PACK.score_one, reply) or (math.nan, "not scored")
        return Score(value=value, answer=text, explanation=meaning, metadata=reply._asdict())

    return score


@task
def benchcut() -> Task:
    return Task(dataset=json_dataset(str(PACK.folder / "dataset.jsonl")), solver=generate(), scorer=benchcut_score())
