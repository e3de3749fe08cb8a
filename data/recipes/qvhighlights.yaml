name: qvhighlights
title: QVHighlights
licence: The annotations are under CC BY-NC-SA 4.0; the videos remain their owners'.
citation: "Lei et al., QVHighlights: Detecting Moments and Highlights in Videos via Natural Language Queries, 2021"
download: https://github.com/jayleicn/moment_detr, in data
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
  end: .end
  id: .vid
  split: $file | capture("_(?<split>train|val|test)_").split
  caption: .query
  labels: '{query: [{qid, query, relevant_windows, relevant_clip_ids, saliency_scores}]}'
