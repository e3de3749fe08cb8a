name: dailyomni
format: 2
title: Daily-Omni
licence: The repository, which holds the annotations, is under GPL-3.0, and the Hugging Face copy may state other terms; the videos remain their owners'.
citation: "Zhou et al., Daily-Omni: Towards Audio-Visual Reasoning with Temporal Alignment across Modalities, 2025"
download: https://github.com/Lliar-liar/Daily-Omni, as qa.json and baseline/video_ids.csv; its README links to the videos
authors_prompt: test_model_api/test_utils.py in github.com/Lliar-liar/Daily-Omni
files:
  main: {path: qa.json, each: true}
  spans: {path: [video_ids.csv, baseline/video_ids.csv], index: .video_id, optional: true}
recognize:
  fields: [Question, Choice, Answer, video_id, Type, video_duration]
records: |
  if $spans then .span = ($spans[.video_id] // error("video_ids.csv has no row for this video, so its span is not known")) end
# The download from Hugging Face has no video_ids.csv. Its clips can then only be the authors' own files.
clip:
  youtube: select(.span) | .video_id
  file: select(.span | not) | "Videos/\(.video_id)/\(.video_id)_video.mp4"
  start: .span // empty | .start_time
  end: .span // empty | (.start_time | seconds) + (.duration | seconds)
  # The name of the authors' own cut, so that a folder of those is used as it is.
  id: .video_id + "_video"
  labels: '{video_category}'
split: test
item:
  question: .Question
  options: .Choice
  answer: .Answer
  groups: '{type: .Type, video_category, video_duration}'
show:
  audio: true
  system: You will be given a short video and asked one question about it. The answer may depend on both what is seen and what is heard.
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
