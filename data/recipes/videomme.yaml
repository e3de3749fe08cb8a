name: videomme
title: Video-MME
licence: The annotations are for academic research only, and may not be passed on without the authors' approval; the videos remain their owners'.
citation: "Fu et al., Video-MME: The First-Ever Comprehensive Evaluation Benchmark of Multi-modal LLMs in Video Analysis, 2024"
download: https://github.com/BradyFU/Video-MME, which links to the Parquet file
files:
  main: {path: ["videomme/test-*.parquet", "test-*.parquet", "video*mme*.json"], each: true}
recognize:
  fields: [video_id, duration, domain, sub_category]
  when: has("url") or has("videoID")
# A row is a question, or a video with its questions.
records: if has("questions") then del(.questions) + .questions[] end
clip:
  youtube: .videoID // .url
  labels: '{video_id, duration, domain, sub_category}'
item:
  id: .question_id
  question: .question
  options: .options | frompython
  answer: .answer
  groups: '{duration, domain, sub_category, task_type}'
# The authors' prompts, from their README.
prompts:
  no_subtitles: |
    "Select the best answer to the following multiple-choice question based on the video. "
    + "Respond with only the letter (A, B, C, or D) of the correct option.\n"
    + "\(.question)\n\(.options | lettered)\nThe best answer is:"
  subtitles: |
    [
      transcript("This video's subtitles are listed below:\n"; "\n"),
      "Select the best answer to the following multiple-choice question based on the video. "
      + "Respond with only the letter (A, B, C, or D) of the correct option.\n"
      + "\(.question)\n\(.options | lettered)\nThe best answer is:"
    ]
