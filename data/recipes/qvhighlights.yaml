name: qvhighlights
format: 2
title: QVHighlights
licence: The annotations are under CC BY-NC-SA 4.0; the videos remain their owners'.
citation: "Lei et al., QVHighlights: Detecting Moments and Highlights in Videos via Natural Language Queries, 2021"
download: https://github.com/jayleicn/moment_detr, in data
authors_prompt: none, since their model is not prompted
files:
  main: {path: ["highlight_*_release.jsonl", "data/highlight_*_release.jsonl"]}
recognize:
  fields: [qid, query, duration, vid]
records: |
  . + (.vid | capture("^(?<id>.+)_(?<start>[0-9.]+)_(?<end>[0-9.]+)$") // error("expected a vid such as ID_60.0_210.0"))
# The clip is the one that vid names. A query's windows count from that clip's start.
clip:
  youtube: .id
  start: .start
  end: select(.duration >= (.end | seconds) - (.start | seconds)) | .end
  # Where the upload ends first, vid still names 150 s, and duration is the length to an even second.
  until: (.start | seconds) + .duration
  id: .vid
  split: $file | capture("_(?<split>train|val|test)_").split
  caption: .query
  labels: '{query: [{qid, query, relevant_windows, relevant_clip_ids, saliency_scores}]}'
split: val
tasks:
  grounding:
    optional: true
    item:
      id: .qid
      type: spans
      question: .query
      answer: .relevant_windows
    prompts:
      plain: '"Find every part of the video that this sentence describes:\n\(.question)\n\(.instruction)"'
    metrics:
      r1_0.5: {score: iou, at_least: 0.5}
      r1_0.7: {score: iou, at_least: 0.7}
      map: {score: average_precision}
      map_0.5: {score: average_precision, at_least: 0.5}
      map_0.75: {score: average_precision, at_least: 0.75}
    submission:
      # The authors' scorer needs a window for every query, and a score for every window.
      jsonl: |
        def scored: if any(.[2]) then map(.[2] //= 0) else to_entries | map(.value + [1 / (.key + 1)]) end;
        .[] | {
          qid: (.id | tonumber), query: .question, vid: .clip,
          pred_relevant_windows: (if .spans | length > 0 then .spans | scored else [[0, 0, 0]] end)
        }
