name: longvideobench
title: LongVideoBench
licence: The dataset is under CC BY-NC-SA 4.0.
citation: "Wu et al., LongVideoBench: A Benchmark for Long-context Interleaved Video-Language Understanding, 2024"
download: https://github.com/longvideobench/LongVideoBench, whose README links to lvb_val.json and the videos
files:
  main: {path: [lvb_val.json, "lvb_*.json"], each: true}
recognize:
  fields: [id, video_path, question, candidates, question_category, duration_group]
# The authors' files, and not YouTube's: some are from TikTok, and many are a part of their upload.
clip:
  file: .video_path
  labels: '{video_id, topic_category, starting_timestamp_for_subtitles}'
item:
  id: .id
  question: .question
  options: .candidates
  answer: .correct_choice
  groups: '{duration_group, question_category, level}'
# The prompt of the authors' data loader. It puts each subtitle between the frames of its time;
# here the subtitles follow the frames, with their times.
prompts:
  no_subtitles: |
    "Question: \(.question)\n\(.options | lettered)\nAnswer with the option's letter from the given choices directly."
  subtitles: |
    [
      timed_transcript(""; "\n"),
      "Question: \(.question)\n\(.options | lettered)\nAnswer with the option's letter from the given choices directly."
    ]
