name: dailyomni
title: Daily-Omni
licence: The repository is under GPL-3.0; the videos remain their owners'.
citation: "Zhou et al., Daily-Omni: Towards Audio-Visual Reasoning with Temporal Alignment across Modalities, 2025"
download: https://github.com/Lliar-liar/Daily-Omni, as qa.json and baseline/video_ids.csv
files:
  main: {path: qa.json, each: true}
  spans: {path: [video_ids.csv, baseline/video_ids.csv], index: .video_id}
recognize:
  fields: [Question, Choice, Answer, video_id, Type, video_duration]
records: .span = ($spans[.video_id] // error("video_ids.csv has no row for this video, so its span is not known"))
clip:
  youtube: .video_id
  start: .span.start_time
  end: (.span.start_time | seconds) + (.span.duration | seconds)
  # The name of the authors' own cut, so that a folder of those is used as it is.
  id: .video_id + "_video"
  labels: '{video_category}'
item:
  question: .Question
  options: .Choice
  answer: .Answer
  groups: '{type: .Type, video_category, video_duration}'
# The prompt of the authors' test_utils.py. Its first three lines are their system message, and
# the choices stand as Python prints a list.
prompts:
  plain: |
    def python: if contains("'") and (contains("\"") | not) then "\"\(.)\"" else "'\(gsub("'"; "\\'"))'" end;
    [
      "Your task is to accurately answer multiple-choice questions based on the given video.\n"
      + "Select the single most accurate answer from the given choices.\n"
      + "Your answer should be a capital letter representing your choice: A, B, C, or D. "
      + "Don't generate any other text.\n",
      frames,
      "Given the video, answer the question below.\nQuestion: \(.question)\n"
      + "Choices: [\(.options | to_entries | map(([65 + .key] | implode) + ". " + .value | python) | join(", "))]"
    ]
