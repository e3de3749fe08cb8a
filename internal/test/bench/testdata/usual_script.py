"""What a lab usually writes: cut with libx264's defaults, then seek to each still with OpenCV.

usage: usual_script.py SOURCE START OUT FILTER SECONDS...
FILTER is ffmpeg's, such as scale=-2:720, or null.
Prints the seconds that the work took, without Python's start and imports.
"""

import subprocess
import sys
import time

import cv2

source, start, out, picture_filter, *moments = sys.argv[1:]
began = time.perf_counter()
clip = f"{out}/clip.mp4"
reading = ["ffmpeg", "-v", "error", "-nostdin", "-ss", start, "-i", source, "-t", "30"]
subprocess.run([*reading, "-vf", picture_filter, "-c:v", "libx264", "-c:a", "aac", clip], check=True)
video = cv2.VideoCapture(clip)
for moment in moments:
    video.set(cv2.CAP_PROP_POS_MSEC, float(moment) * 1000)
    found, frame = video.read()
    if not (found and cv2.imwrite(f"{out}/{moment}.jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 90])):
        sys.exit(f"no still at {moment} s")
print(time.perf_counter() - began)
