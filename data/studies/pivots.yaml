# The experiments of PIVOTSBench (arXiv 2606.23092). Put in your own paths and models.
release: pivots-bench
out: out
build:
  max-height: 360 # that of Social-IQ's excerpts, which the paper's models saw
  # siq2: Social-IQ-2.0-Challenge/siq2

models:
  - {model: gpt-5}
  - {model: Qwen/Qwen3-VL-32B-Instruct, base-url: "http://localhost:8000/v1"}
  - {model: Qwen/Qwen3-Omni-30B-A3B-Instruct, base-url: "http://localhost:8001/v1", tags: [omni]}

runs:
  # The main table: video and transcript, on all three tasks.
  - {task: [1, 2, 3]}
  # Six scores at once, and both directions at once.
  - {task: 1, setting: [joint, pairwise]}
  # Prompts that guide the model's reasoning.
  - {task: 1, setting: [multi_stage, in_context]}
  # Video only; text only, as spoken and redacted; video with redacted text.
  - {task: 1, no-transcript: true}
  - {task: 1, no-video: true, redact: [false, true]}
  - {task: 1, redact: true}
  # With sound, for the models that hear. The first run is the same without it.
  - {task: 1, with-audio: true, for: omni}

report:
  by: [source, dimension]
