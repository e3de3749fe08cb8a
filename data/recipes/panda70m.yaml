name: panda70m
format: 2
title: Panda-70M
licence: The annotations are for non-commercial research only; the videos remain their owners'.
citation: "Chen et al., Panda-70M: Captioning 70M Videos with Multiple Cross-Modality Teachers, 2024"
download: https://github.com/snap-research/Panda-70M
files:
  main: {path: "panda70m*.csv"}
recognize:
  fields: [videoID, timestamp, caption, matching_score]
records: |
  .videoID as $video | [.timestamp, .caption, .matching_score | frompython]
  | if map(length) | unique | length > 1 then error("its timestamps, captions and scores differ in number") end
  | transpose[] | {$video, span: .[0], caption: .[1], matching_score: .[2]}
clip:
  youtube: .video
  start: .span[0]
  end: .span[1]
  caption: .caption
  labels: '{matching_score}'
