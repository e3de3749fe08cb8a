name: mlvu
format: 2
title: MLVU
licence: The annotations are under CC BY-NC-SA 4.0, for research only; the videos remain their owners'.
citation: "Zhou et al., MLVU: Benchmarking Multi-task Long Video Understanding, 2024"
download: https://github.com/JUNJIE99/MLVU, in data; its README links to the videos
authors_prompt: evaluation/multiple_choice_evaluation/choice_bench.py in github.com/JUNJIE99/MLVU
files:
  # Files 8 and 9 are the generation tasks, which the authors have a model judge.
  main: {path: ["[1-7]_*.json", "data/[1-7]_*.json", "json/[1-7]_*.json", "MLVU/json/[1-7]_*.json"], each: true}
recognize:
  fields: [video, duration, question, candidates, answer, question_type]
  when: has("QID") | not
records: .stem = ($file | sub(".*/"; "") | rtrimstr(".gz") | sub("\\.[^.]*$"; ""))
clip:
  # The authors have a folder for each task, and some videos are in two of them.
  file: .stem + "/" + .video
split: dev
item:
  id: .stem + "_\($number)"
  question: .question
  options: .candidates
  answer: .answer | tostring
  groups: '{task: .question_type}'
# The authors' M-Avg.
mean_over: task
show:
  system: You will be shown a long video and asked one question about it. The answer may lie in any part of it.
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
