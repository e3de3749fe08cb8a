name: egoschema
format: 2
title: EgoSchema
licence: No licence is known for the annotations; the videos are Ego4D's, so see its terms.
citation: "Mangalam et al., EgoSchema: A Diagnostic Benchmark for Very Long-form Video Language Understanding, 2023"
download: https://github.com/egoschema/EgoSchema, whose README says how to get the videos
authors_prompt: none that their baselines share
files:
  main: {path: questions.json, each: true}
  answers: {path: subset_answers.json}
recognize:
  fields: [q_uid, question, option 0, option 1, option 2, option 3, option 4]
clip:
  file: .q_uid + ".mp4"
  split: if $answers[.q_uid] then "subset" else "hidden" end
# The authors publish the answers to a subset of 500 questions, and score a submission for the rest.
item:
  id: .q_uid
  question: .question
  options: '[."option 0", ."option 1", ."option 2", ."option 3", ."option 4"]'
  answer: $answers[.q_uid]
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
submission:
  # For the authors' server.
  json: 'map({key: .id, value: .answer}) | from_entries'
  # For Kaggle. -1 is no option, so a question without an answer counts as wrong.
  csv: '["q_uid", "answer"], (.[] | [.id, .answer // -1])'
