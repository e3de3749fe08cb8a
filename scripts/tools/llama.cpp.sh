# A second real server of chat completions.
from_conda 'llama.cpp=*=cpu*'
