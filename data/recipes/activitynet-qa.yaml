name: activitynet-qa
title: ActivityNet-QA
licence: The annotations are under the Apache 2.0 licence; the videos remain their owners'.
citation: "Yu et al., ActivityNet-QA: A Dataset for Understanding Complex Web Videos via Question Answering, 2019"
download: https://github.com/MILVLG/activitynet-qa, in dataset
files:
  main: {path: [test_q.json, val_q.json, dataset/test_q.json], each: true}
  answers: {path: ["*_a.json", "dataset/*_a.json"], index: .question_id}
recognize:
  fields: [video_name, question, question_id]
  when: .question_id | startswith("v_")
records: . + ($answers[.question_id] // error("no file of answers has this question_id"))
clip:
  youtube: .video_name
  file: '"v_" + .video_name'
item:
  id: .question_id
  question: .question
  answer: .answer
  # As in the authors' eval.py, which gives answer types for the free questions alone.
  groups: |
    {
      question_type: (["Motion", "Spatial Relation", "Temporal Relation"][.type] // "Free"),
      answer_type: [null, null, null, "Yes/No", "Color", "Object", "Location", "Number", "Other"][.type]
    }
# The authors' models pick from a list of answers and have no prompt.
prompts:
  plain: '"\(.question[:1] | ascii_upcase)\(.question[1:] | rtrimstr("?"))? Answer the question using a single word or phrase."'
