# The base of the real models, and of the peers that need PyTorch.
from_conda python=3.12 pip pytorch-cpu 'torchvision=*=cpu*' transformers accelerate pillow
