name: longvideobench
format: 2
title: LongVideoBench
licence: The dataset is under CC BY-NC-SA 4.0.
citation: "Wu et al., LongVideoBench: A Benchmark for Long-context Interleaved Video-Language Understanding, 2024"
download: https://github.com/longvideobench/LongVideoBench, whose README links to lvb_val.json and the videos
authors_prompt: longvideobench/longvideobench_dataset.py in github.com/longvideobench/LongVideoBench
files:
  main: {path: [lvb_val.json, "lvb_*.json", "validation-*.parquet"], each: true}
recognize:
  fields: [id, video_path, question, question_category, duration_group]
  when: has("candidates") or has("option0")
# The authors' files, and not YouTube's: some are from TikTok, and many are a part of their upload.
clip:
  file: .video_path
  # This recipe met no real file of subtitles. Their two forms are those that the authors' loader reads.
  subtitles: .subtitle_path // empty | "subtitles/" + .
  subtitle_offset: .starting_timestamp_for_subtitles // empty
  split: $file | capture("(^|[/_])(?<split>val|test)[^/]*$").split
  labels: '{video_id, topic_category, starting_timestamp_for_subtitles}'
item:
  id: .id
  question: .question
  # The Parquet files fill unused options with N/A, and withheld answers with -1.
  options: .candidates // ([.option0, .option1, .option2, .option3, .option4] | until(last != "N/A"; .[:-1]))
  answer: .correct_choice | select(. != -1)
  answer_is: position
  groups: '{duration_group, question_category, level}'
prompts:
  # As in the authors' loader: the lines that are on screen at a frame, each between the frames of its time.
  subtitles: '[frames, interleaved_transcript, "\(.question)\n\(.listed)\n\(.instruction)"]'
  no_subtitles: '"\(.question)\n\(.listed)\n\(.instruction)"'
  all_subtitles: '[timed_transcript("What is said in the video:\n"; "\n\n"), "\(.question)\n\(.listed)\n\(.instruction)"]'
submission:
  json: 'map({key: .id, value: .letter}) | from_entries'
