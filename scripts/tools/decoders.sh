# The peers for taking frames from a video. torchcodec loads the libraries of the ffmpeg beside it.
from_pypi torch decord torchcodec
