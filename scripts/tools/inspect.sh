# The harness that runs a pack of the format inspect. It cannot start with agent-client-protocol 1.
from_pypi python inspect-ai==0.3.285 'agent-client-protocol<1' openai
