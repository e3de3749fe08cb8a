# A real server of chat completions and transcriptions. It downloads the tests' models itself.
# gguf converts the vision model for llama.cpp.
from_pypi torch fastapi uvicorn openai pydantic rich requests python-multipart librosa gguf
