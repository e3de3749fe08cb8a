# The experiments of MultivationBench (arXiv 2607.26465). Put in your own paths and models.
release: MultivationBench
out: out
# build:
#   media: [SSID, StoryReasoning, MovieBench] # your copies of the datasets that its stories come from

models:
  - {model: gpt-5}
  - {model: Qwen/Qwen3-VL-8B-Instruct, base-url: "http://localhost:8000/v1"}

runs:
  # All four tasks.
  - {setting: [multimodal, text_only, image_only]}

report:
  by: [length]
