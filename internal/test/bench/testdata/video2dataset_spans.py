"""Cuts spans of one video with video2dataset's clipping step, at `precision: exact`.

usage: video2dataset_spans.py SOURCE OUT SPANS
SPANS is JSON, a list of [start, end] that ascend and do not overlap, as video2dataset requires.
Prints the seconds that the work took, without Python's start and imports.
"""

import importlib
import importlib.metadata
import json
import sys
import time
import types
from pathlib import Path

# The packages' own __init__ files import downloaders and models, which cutting does not use.
installed = importlib.metadata.distribution("video2dataset")
for name in ["video2dataset", "video2dataset.subsamplers"]:
    package = types.ModuleType(name)
    package.__path__ = [str(installed.locate_file(name.replace(".", "/")))]
    sys.modules[name] = package
clipping = importlib.import_module("video2dataset.subsamplers.clipping_subsampler")

source, out, spans = sys.argv[1:]
began = time.perf_counter()
cut = clipping.ClippingSubsampler(5, {"video": "mp4"}, precision="exact")
clips, _, error = cut({"video": [Path(source).read_bytes()]}, {"key": "upload", "clips": json.loads(spans)})
if error:
    sys.exit(error)
for number, clip in enumerate(clips["video"]):
    Path(out, f"{number}.mp4").write_bytes(clip)
print(time.perf_counter() - began)
