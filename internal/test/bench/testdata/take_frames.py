"""Writes frames of a video as JPEG of quality 90, scaled by the decoder itself.

usage: take_frames.py decord|torchcodec SOURCE OUT WIDTH HEIGHT FRAME...
Prints the seconds that the work took, without Python's start and imports.
"""

import sys
import time
from collections.abc import Iterable

import numpy
from PIL import Image

peer, source, out, *numbers = sys.argv[1:]
width, height, *frames = map(int, numbers)


def save(pictures: Iterable[numpy.ndarray]) -> None:
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(f"{out}/{number}.jpg", quality=90)


if peer == "decord":
    import decord

    began = time.perf_counter()
    save(decord.VideoReader(source, width=width, height=height).get_batch(frames).asnumpy())
else:
    from torchcodec.decoders import VideoDecoder
    from torchcodec.transforms import Resize

    began = time.perf_counter()
    decoder = VideoDecoder(
        source,
        seek_mode="exact",
        num_ffmpeg_threads=0,  # every core
        dimension_order="NHWC",
        transforms=[Resize((height, width))],
    )
    save(decoder.get_frames_at(frames).data.numpy())
print(time.perf_counter() - began)
