name: intentqa
format: 2
title: IntentQA
licence: The authors' repository states no licence; the questions and videos come from NExT-QA.
citation: "Li et al., IntentQA: Context-aware Video Intent Reasoning, 2023"
download: https://github.com/JoseponLee/IntentQA, in datasets/IntentQA; its README links to the videos
authors_prompt: none, since their models score each option
files:
  main: {path: [test.csv, datasets/IntentQA/test.csv, val.csv, datasets/IntentQA/val.csv]}
recognize:
  fields: [video_id, question, answer, qid, type, a0, a1, a2, a3, a4, action, lemma, lemma_id]
clip:
  file: '"\(.video_id).mp4"'
  split: $file | split("/")[-1] | [scan("train|val|test")][0] // empty
split: test
item:
  id: '"\(.video_id)_\(.qid)"'
  question: .question
  type: choice
  options: '[.a0, .a1, .a2, .a3, .a4]'
  # With labels, a reply that quotes an option such as "unable to stand" is not taken for a refusal.
  option_labels: '["A", "B", "C", "D", "E"]'
  answer: .answer | tonumber
  answer_is: position
  # The authors count "previous" with "next".
  groups: '{type: (.type | if . == "TP" then "TN" end), category: {C: "Causal", T: "Temporal"}[.type[:1]]}'
metrics:
  accuracy:
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
# What the authors' eval_intentqa.py reads.
submission:
  json: 'map({key: .id, value: {prediction: .answer, answer: (.gold | if . then explode[0] - 65 end)}}) | from_entries'
