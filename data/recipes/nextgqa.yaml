name: nextgqa
format: 2
title: NExT-GQA
licence: The repository, which holds the annotations, has an MIT licence; the videos are VidOR's.
citation: Xiao et al., Can I Trust Your Answer? Visually Grounded Video Question Answering, 2024
download: https://github.com/doc-doc/NExT-GQA, in datasets/nextgqa; the videos are NExT-QA's
authors_prompt: none, since their models score each option
files:
  main: {path: [val.csv, test.csv, datasets/nextgqa/val.csv]}
  grounding: {path: ["gsub_*.json", "datasets/nextgqa/gsub_*.json"], optional: true}
  names: {path: [map_vid_vidorID.json, datasets/nextgqa/map_vid_vidorID.json], optional: true}
recognize:
  fields: [video_id, frame_count, question, answer, qid, type, a0, a1, a2, a3, a4]
  # IntentQA has these columns too, and three more.
  when: has("action") or has("lemma") or has("lemma_id") | not
records: (.video_id, .qid) |= tostring | .spans = $grounding[.video_id].location[.qid]
clip:
  file: ($names[.video_id] // .video_id) + ".mp4"
  id: .video_id
  split: $file | capture("(^|[/_-])(?<split>train|val|test)[^/]*$").split
  labels: 'select(.spans) | {grounding: [{qid, spans}]}'
item:
  id: .video_id + "_" + .qid
  question: .question
  options: '[.a0, .a1, .a2, .a3, .a4]'
  answer: .answer | tostring
  spans: .spans
  groups: '{type: (.type | if . == "TP" then "TN" end), category: {C: "Causal", T: "Temporal"}[.type[:1]]}'
  notes: '{"Where the answer is seen": (.spans // [] | map("\(.[0]) to \(.[1]) s") | join(", "))}'
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
tasks:
  # Its accuracy is the authors' Acc@QA.
  qa: {}
  grounded:
    optional: true
    when: .spans
    item: {type: choice_with_span}
    metrics:
      acc_gqa: {score: iop, at_least: 0.5, with_choice: true}
      miop: {score: iop}
      iop_0.3: {score: iop, at_least: 0.3}
      iop_0.5: {score: iop, at_least: 0.5}
      miou: {score: iou}
      iou_0.3: {score: iou, at_least: 0.3}
      iou_0.5: {score: iou, at_least: 0.5}
      accuracy: {score: exact}
