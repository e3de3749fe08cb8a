# The experiments of R3-Bench (Read the Room, ICLR 2026). Put in your own paths and models.
release: R3-Bench
out: out

models:
  - {model: gpt-5}
  - {model: Qwen/Qwen3-VL-8B-Instruct, base-url: "http://localhost:8000/v1"}

runs:
  # Every set of questions that the release has. Add task: [hard, dx] if it has the training set too.
  - {setting: [subtitles, no_subtitles]}
