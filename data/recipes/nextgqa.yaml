name: nextgqa
title: NExT-GQA
licence: The annotations are under the MIT licence; the videos are VidOR's.
citation: Xiao et al., Can I Trust Your Answer? Visually Grounded Video Question Answering, 2024
download: https://github.com/doc-doc/NExT-GQA, in datasets/nextgqa; the videos are NExT-QA's
files:
  main: {path: [val.csv, test.csv, datasets/nextgqa/val.csv]}
  grounding: {path: ["gsub_*.json", "datasets/nextgqa/gsub_*.json"], optional: true}
  names: {path: [map_vid_vidorID.json, datasets/nextgqa/map_vid_vidorID.json], optional: true}
recognize:
  fields: [video_id, frame_count, question, answer, qid, type, a0, a1, a2, a3, a4]
records: (.video_id, .qid) |= tostring | .spans = $grounding[.video_id].location[.qid]
clip:
  file: ($names[.video_id] // .video_id) + ".mp4"
  id: .video_id
  labels: 'select(.spans) | {grounding: [{qid, spans}]}'
# Accuracy is the authors' Acc@QA. Their grounded scores need a predicted span, which is not asked for.
item:
  id: .video_id + "_" + .qid
  question: .question
  options: '[.a0, .a1, .a2, .a3, .a4]'
  answer: .answer | tostring
  groups: '{type: (.type | if . == "TP" then "TN" end), category: {C: "Causal", T: "Temporal"}[.type[:1]]}'
  notes: '{"Where the answer is seen": (.spans // [] | map("\(.[0]) to \(.[1]) s") | join(", "))}'
# The authors' models score each option and have no prompt.
prompts:
  plain: '"\(.question)\n\(.options | lettered)\nAnswer with the option''s letter from the given choices directly."'
