# The harness that runs a pack of the format inspect.
from_pypi python inspect-ai==0.3.285 openai
