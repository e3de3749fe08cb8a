name: tomato
format: 2
title: TOMATO
licence: The authors' repository states no licence.
citation: "Shangguan et al., TOMATO: Assessing Visual Temporal Reasoning Capabilities in Multimodal Foundation Models, 2024"
download: https://github.com/yale-nlp/TOMATO, in data; its README links to the videos
authors_prompt: src/generate_lib/construct_prompt.py in github.com/yale-nlp/TOMATO
files:
  main: {path: ["data/*.json", "data/*.parquet", "*.parquet", "*.json"], each: true}
recognize:
  fields: [question, options, answer, demonstration_type]
# The authors' files each number their questions from 0, so an id begins with the type.
records: |
  if has("value") then .value + {id: .key} end
  | .reasoning = (.reason_type // .motion_type | gsub(" "; "_"))
  | .reasoning as $type | .id = "\($type)_\(.id // $number - 1 | tostring | ltrimstr($type + "_"))"
clip:
  file: .demonstration_type + "/" + if .key then .key + ".mp4" else .video_path | split("/")[-1] end
split: test
item:
  id: .id
  question: .question
  type: choice
  options: .options
  answer: .answer | tonumber
  answer_is: position
  groups: '{reasoning_type: .reasoning, demonstration_type}'
metrics:
  accuracy:
show:
  frames: 16
  sampling: ends
  system: You answer questions about how things move and change in a video, from evenly spaced frames in order of time.
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
