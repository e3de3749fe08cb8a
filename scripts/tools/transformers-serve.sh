# A real server of chat completions and transcriptions. It downloads the tests' models itself.
from_pypi torch fastapi uvicorn openai pydantic rich requests python-multipart librosa num2words
