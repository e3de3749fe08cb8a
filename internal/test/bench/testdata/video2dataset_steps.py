"""Runs steps of video2dataset, and prints the seconds that they took, without Python's start and imports.

usage: video2dataset_steps.py spans OUT SOURCE SPANS
       video2dataset_steps.py resample OUT FPS SIDE CLIP...

spans cuts one video at `precision: exact`. SPANS is JSON, a list of [start, end] that ascend and do not
overlap, as video2dataset requires.

resample scales and crops each clip, and then sets its rate, in the order of video2dataset's own worker.
It works on as many clips at once as there are cores.
"""

import importlib
import importlib.metadata
import json
import os
import sys
import time
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The packages' own __init__ files import downloaders and models, which these steps do not use.
installed = importlib.metadata.distribution("video2dataset")
for name in ["video2dataset", "video2dataset.subsamplers"]:
    package = types.ModuleType(name)
    package.__path__ = [str(installed.locate_file(name.replace(".", "/")))]
    sys.modules[name] = package
clipping, frame, resolution = (
    importlib.import_module(f"video2dataset.subsamplers.{step}_subsampler")
    for step in ["clipping", "frame", "resolution"]
)


def spans(out: str, source: str, listed: str) -> None:
    cut = clipping.ClippingSubsampler(5, {"video": "mp4"}, precision="exact")
    clips, _, error = cut({"video": [Path(source).read_bytes()]}, {"key": "upload", "clips": json.loads(listed)})
    if error:
        sys.exit(error)
    for number, clip in enumerate(clips["video"]):
        Path(out, f"{number}.mp4").write_bytes(clip)


def resample(out: str, fps: str, side: str, *clips: str) -> None:
    steps = [resolution.ResolutionSubsampler(["scale", "crop"], video_size=int(side)), frame.FrameSubsampler(int(fps))]

    def one(clip: Path) -> None:
        streams = {"video": [clip.read_bytes()]}
        for step in steps:
            streams, _, error = step(streams, [{}])
            if error:
                sys.exit(error)
        Path(out, clip.name).write_bytes(streams["video"][0])

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(one, map(Path, clips)))


began = time.perf_counter()
if sys.argv[1] == "spans":
    spans(*sys.argv[2:])
else:
    resample(*sys.argv[2:])
print(time.perf_counter() - began)
