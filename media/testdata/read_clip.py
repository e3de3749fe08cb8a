"""Reads a numbered clip with OpenCV or PyAV, and prints the numbers on its frames as JSON.

usage: read_clip.py opencv|pyav CLIP FRAME...
First every frame from the start, then each FRAME after a seek.
"""
import json
import sys
from typing import Any

Picture = Any  # a NumPy array of rows, columns and colours


def number(picture: Picture) -> int:
    height, width = picture.shape[:2]
    return sum(int(picture[height // 30, (2 * bit + 1) * width // 32, 1] > 127) << bit for bit in range(16))


def opencv(path: str, wanted: list[int]) -> tuple[list[Picture], list[Picture]]:
    import cv2

    video = cv2.VideoCapture(path)
    # One more than the header counts, so that a header that counts too few shows.
    frames = [video.read()[1] for _ in range(int(video.get(cv2.CAP_PROP_FRAME_COUNT)) + 1)]
    sought = []
    for index in wanted:
        video = cv2.VideoCapture(path)
        video.set(cv2.CAP_PROP_POS_FRAMES, index)
        sought.append(video.read()[1])
    return frames[:-1] if frames[-1] is None else frames, sought


def pyav(path: str, wanted: list[int]) -> tuple[list[Picture], list[Picture]]:
    import av

    frames = list(av.open(path).decode(video=0))
    sought = []
    for index in wanted:
        video = av.open(path)
        video.seek(frames[index].pts, stream=video.streams.video[0])
        sought.append(next(f for f in video.decode(video=0) if f.pts >= frames[index].pts))
    return [f.to_ndarray(format="rgb24") for f in frames], [f.to_ndarray(format="rgb24") for f in sought]


reader, path, *wanted = sys.argv[1:]
played, sought = {"opencv": opencv, "pyav": pyav}[reader](path, [int(index) for index in wanted])
print(json.dumps({"played": [number(f) for f in played], "sought": [number(f) for f in sought]}))
