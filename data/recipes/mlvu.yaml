name: mlvu
title: MLVU
licence: The annotations are under CC BY-NC-SA 4.0; the videos remain their owners'.
citation: "Zhou et al., MLVU: Benchmarking Multi-task Long Video Understanding, 2024"
download: https://github.com/JUNJIE99/MLVU, in data; its README links to the videos
files:
  # Files 8 and 9 are the generation tasks, which the authors have a model judge.
  main: {path: ["[1-7]_*.json", "data/[1-7]_*.json", "json/[1-7]_*.json"], each: true}
recognize:
  fields: [video, duration, question, candidates, answer, question_type]
  when: has("QID") | not
clip:
  # The authors have a folder for each task, and some videos are in two of them.
  file: ($file | rtrimstr(".json")) + "/" + .video
item:
  question: .question
  options: .candidates
  answer: .answer | tostring
  groups: '{task: .question_type}'
# The authors' M-Avg.
mean_over: task
# The prompt of the authors' evaluation scripts. Its first line is their system message.
prompts:
  plain: |
    [
      "Carefully watch this video and pay attention to every detail. Based on your observations, "
      + "select the best option that accurately addresses the question.\n",
      frames,
      "Question: \(.question)\nOptions:\n\(.options | lettered("("; ") "))\nOnly give the best option."
    ]
