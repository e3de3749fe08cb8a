# The libraries that users read benchcut's output with, and those that check its statistics.
from_conda python=3.12 pip py-opencv av datasets pyarrow webdataset jsonschema pillow statsmodels mypy
"$folder/bin/python" -m pip install -q --no-compile krippendorff mlcroissant yt-dlp
on_path yt-dlp mypy
