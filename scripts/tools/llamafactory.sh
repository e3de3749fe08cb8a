# The trainer whose loader reads a pack of the format sharegpt.
from_pypi torch llamafactory==0.9.5
