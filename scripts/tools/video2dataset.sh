# The peer for many spans of one upload. Only its cutting is timed, so its downloaders' and models'
# libraries are left out.
from_pypi python --no-deps video2dataset ffmpeg-python future
