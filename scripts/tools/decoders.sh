# The peers for taking frames from a video. PyPI's torchcodec needs CUDA's libraries even on a CPU.
from_conda python=3.12 pip 'torchcodec=*=cpu*' numpy pillow
"$folder/bin/python" -m pip install -q --no-compile decord
