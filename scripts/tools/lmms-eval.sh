# The harness that runs a pack of the format lmms-eval.
from_pypi torch lmms-eval==0.7.3
