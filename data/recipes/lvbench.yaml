# This recipe has not met the authors' own file: only a copy of its records as one array, and VideoChat-Flash's copy.
name: lvbench
format: 2
title: LVBench
licence: The annotations are under CC BY-NC-SA 4.0, for academic research only; the videos remain their owners'.
citation: "Wang et al., LVBench: An Extreme Long Video Understanding Benchmark, 2024"
download: https://huggingface.co/datasets/THUDM/LVBench; the videos are on YouTube
authors_prompt: none is published
files:
  main:
    path: [video_info.meta.jsonl, data/video_info.meta.jsonl, LVBench.json, lvbench_clean.json, json/lvbench_clean.json, "data/*.parquet"]
    each: true
recognize:
  when: |
    if has("qa") then has("key") and (.qa[0] | has("uid") and has("question_type") and has("time_reference"))
    elif has("candidates") then has("video") and has("question_type") and has("time_reference")
    else has("answer") and (.video_path | test("^[\\w-]{11}[.]mp4$")) and (.question | test("\n\\(A\\) ")) end
# A row is a video with its questions, or a question of lmms-eval's or VideoChat-Flash's copy. The last numbers its
# videos, and has no uid.
records: |
  if has("qa") then {key, type} + .qa[]
  elif has("candidates") then .question = ([.question] + .candidates | join("\n"))
  else .key = (.video_path | rtrimstr(".mp4")) end
clip:
  youtube: .key // empty
  file: (.key // .video) + ".mp4"
split: test
item:
  id: .uid // "\($file | split("/")[-1] | split(".")[0])_\($number)"
  question: .question
  type: choice
  options: in_question
  answer: .answer
  groups: '{question_type, type} | del(.[] | nulls)'
  notes: '{"Where the answer is seen": .time_reference} | del(.[] | nulls)'
metrics:
  accuracy:
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
# What the authors' scripts/test_acc.py reads to make the leaderboard's file.
submission:
  json: 'map({key: .id, value: .letter}) | from_entries'
