name: ovo-bench
format: 2
title: OVO-Bench
licence: The README puts the data under CC BY-NC-SA 4.0, though the repository's licence file is MIT; the videos keep their sources' licences.
citation: "Li et al., OVO-Bench: How Far is Your Video-LLMs from Real-World Online Video Understanding?, 2025"
download: https://github.com/JoeLeelyf/OVO-Bench, in data; the videos are src_videos of https://huggingface.co/datasets/JoeLeelyf/OVO-Bench
authors_prompt: constant.py in github.com/JoeLeelyf/OVO-Bench
files:
  main: {path: [ovo_bench_new.json, data/ovo_bench_new.json, ovo_bench.json, data/ovo_bench.json, "data/*.parquet"], each: true}
recognize:
  fields: [id, task]
  when: |
    (has("gt") or has("test_info"))
    and (.task | IN("EPM", "ASI", "HLD", "OCR", "ACR", "ATR", "STU", "FPD", "OJR", "REC", "SSR", "CRR"))
# A row of a forward task is asked again at each time in its test_info.
records: |
  if .task | IN("REC", "SSR", "CRR") then
    . as $row | .test_info | to_entries[] | $row + .value + {id: "\($row.id)_\(.key)", mode: "forward"}
  else .mode = if .task | IN("EPM", "ASI", "HLD") then "backward" else "realtime" end end
clip:
  # A copy that names no source video goes with the clips that the authors have cut.
  file: .video // "chunked_videos/\(.id).mp4"
  until: select(.video) | .realtime | ceil
  labels: select(.video) | {video}
split: test
item:
  id: .id
  question: |
    if .task == "REC" then
      "Count the times that this action has been completed so far in the video, by anyone: " + .activity
    elif .task == "SSR" then
      "The video is a tutorial that is still going on. Is this step being carried out at its latest moment? Step: " + .step
    elif .task == "CRR" then
      "Someone watching this video wants to know: " + .question
      + "\nHas the video, in its latest moments, shown enough to tell them?"
    else .question end
  type: '{REC: "number", SSR: "yes_no", CRR: "yes_no"}[.task] // "choice"'
  options: .options
  # With labels, a reply that quotes an option such as "Unable to answer" is not taken for a refusal.
  option_labels: '[range(.options | length) | [65 + .] | implode]'
  # The scorer goes by gt, also where the row's answer is another option's text.
  answer: if .task == "REC" then .count elif .mode == "forward" then ["no", "yes"][.type] else .gt end
  answer_is: position
  groups: '{mode, task}'
metrics:
  overall: {mean_over: [mode, task]}
show: {frames: 64, sampling: ends}
prompts:
  plain: '[.question, .listed, .instruction] | map(select(. != "")) | join("\n")'
# What the authors' score.py reads.
submission:
  json: |
    def choices($mode): map(select(.groups.mode == $mode) | {
      id: (.id | tonumber), video: .labels.video, task: .groups.task, question, response: .letter, ground_truth: .gold
    });
    def query:
      if .type == "number" then {count: .gold, response: (.answer | if . then tostring end)}
      else {type: {no: 0, yes: 1}[.gold], response: {no: "No", yes: "Yes"}[.answer // ""]} end;
    {
      backward: choices("backward"), realtime: choices("realtime"),
      forward: (map(select(.groups.mode == "forward") | .row = (.id | split("_")[0] | tonumber)) | group_by(.row)
        | map({id: .[0].row, video: .[0].labels.video, task: .[0].groups.task, test_info: map(query)}))
    }
