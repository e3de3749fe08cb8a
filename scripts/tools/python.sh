# The libraries that users read benchcut's output with, and those that check its statistics.
from_conda python=3.12 pip py-opencv av datasets huggingface_hub pyarrow webdataset jsonschema pillow statsmodels mypy
# A test compares our YouTube client with yt-dlp's, so raise this version and the client together.
"$folder/bin/python" -m pip install -q --no-compile krippendorff mlcroissant yt-dlp==2026.12.12
on_path yt-dlp mypy
