"""Writes frames of videos as JPEG of quality 90, scaled by the decoder itself.

usage: take_frames.py decord|torchcodec within|across OUT < PLAN
PLAN is a JSON list of {"Path", "Scaled": [width, height] or null, "Frames"}. Frame N of video V becomes OUT/V-N.jpg.
The cores are used by threads within one decoder, or across videos.
Prints the seconds and the processor seconds that the work took, without Python's start and imports.
"""

import json
import os
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy
from PIL import Image

peer, threading, out = sys.argv[1:]
plan = json.load(sys.stdin)
cores = len(os.sched_getaffinity(0))
at_once, threads = (cores, 1) if threading == "across" else (1, 0)  # 0 lets the decoder choose

if peer == "decord":
    import decord

    def decode(path: str, scaled: list[int] | None, frames: list[int]) -> Iterable[numpy.ndarray]:
        width, height = scaled or (-1, -1)
        reader = decord.VideoReader(path, width=width, height=height, num_threads=threads)
        return list(reader.get_batch(frames).asnumpy())

else:
    from torchcodec.decoders import VideoDecoder
    from torchcodec.transforms import Resize

    def decode(path: str, scaled: list[int] | None, frames: list[int]) -> Iterable[numpy.ndarray]:
        decoder = VideoDecoder(
            path,
            seek_mode="exact",
            num_ffmpeg_threads=threads,
            dimension_order="NHWC",
            transforms=[Resize(scaled[::-1])] if scaled else None,
        )
        return list(decoder.get_frames_at(frames).data.numpy())


def take(place: int) -> None:
    video = plan[place]
    for number, picture in enumerate(decode(video["Path"], video["Scaled"], video["Frames"])):
        Image.fromarray(picture).save(f"{out}/{place}-{number}.jpg", quality=90)


began, used = time.perf_counter(), time.process_time()
with ThreadPoolExecutor(at_once) as pool:
    list(pool.map(take, range(len(plan))))
print(time.perf_counter() - began, time.process_time() - used)
