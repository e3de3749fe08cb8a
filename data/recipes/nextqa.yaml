name: nextqa
title: NExT-QA
licence: The annotations are under the MIT licence; the videos are VidOR's.
citation: "Xiao et al., NExT-QA: Next Phase of Question-Answering to Explaining Temporal Actions, 2021"
download: https://github.com/doc-doc/NExT-QA, in dataset/nextqa; its README links to the videos
files:
  main: {path: [val.csv, test.csv, dataset/nextqa/val.csv]}
  names: {path: [map_vid_vidorID.json, dataset/nextqa/map_vid_vidorID.json], optional: true}
recognize:
  fields: [video, frame_count, question, answer, qid, type, a0, a1, a2, a3, a4]
records: .video |= tostring
clip:
  file: ($names[.video] // .video) + ".mp4"
  id: .video
item:
  id: '"\(.video)_\(.qid)"'
  question: .question
  options: '[.a0, .a1, .a2, .a3, .a4]'
  answer: .answer | tonumber
  # As in the authors' eval_mc.py, which counts "previous" with "next".
  groups: |
    {type: (.type | if . == "TP" then "TN" end), category: {C: "Causal", T: "Temporal", D: "Descriptive"}[.type[:1]]}
# The authors' models score each option and have no prompt.
prompts:
  plain: '"\(.question)\n\(.options | lettered)\nAnswer with the option''s letter from the given choices directly."'
