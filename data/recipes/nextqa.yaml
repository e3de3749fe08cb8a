name: nextqa
format: 2
title: NExT-QA
licence: The repository, which holds the annotations, has an MIT licence; the videos are VidOR's.
citation: "Xiao et al., NExT-QA: Next Phase of Question-Answering to Explaining Temporal Actions, 2021"
download: https://github.com/doc-doc/NExT-QA, in dataset/nextqa; its README links to the videos
authors_prompt: none, since their models score each option
files:
  main: {path: [val.csv, test.csv, dataset/nextqa/val.csv]}
  names: {path: [map_vid_vidorID.json, dataset/nextqa/map_vid_vidorID.json], optional: true}
recognize:
  fields: [video, frame_count, question, answer, qid, type, a0, a1, a2, a3, a4]
records: .video |= tostring
clip:
  file: ($names[.video] // .video) + ".mp4"
  id: .video
  split: $file | capture("(^|[/_-])(?<split>train|val|test)[^/]*$").split
item:
  id: '"\(.video)_\(.qid)"'
  question: .question
  options: '[.a0, .a1, .a2, .a3, .a4]'
  answer: .answer | tonumber
  # As in the authors' eval_mc.py, which counts "previous" with "next".
  groups: |
    {type: (.type | if . == "TP" then "TN" end), category: {C: "Causal", T: "Temporal", D: "Descriptive"}[.type[:1]]}
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
