name: kinds
title: Kinds
authors_prompt: in their paper
files:
  main: {path: rows.jsonl}
clip: {file: '"take.mp4"', id: '"c\(.n)"', start: .n, end: .n + 10}
split: val
item:
  id: '"q\(.n)"'
  question: '"What about clip \(.n)?"'
tasks:
  span:
    item: {type: span, answer: '[2.25, 6.25]'}
    show: {frames: 3, sampling: centres, audio: true, system: Watch <b>closely</b>.}
    prompts:
      subtitles_between: '[interleaved_transcript, frames, .question, "\n", .instruction]'
      subtitles_after: '[frames, sampled_transcript("Subtitles:\n"; "\n"), .question, "\n", .instruction]'
  spans:
    item: {type: spans, answer: '[[1, 3], [6, 8]]'}
  grounded:
    item: {type: choice_with_span, options: '["a pan", "a pot"]', answer: '"B"', spans: '[2.25, 6.25]'}
  labelled:
    item:
      question: '"Which fits clip \(.n)?\nCaption A: It boils.\nCaption B: It burns."'
      options: in_question
      answer: '"B"'
      spans: '[[2.25, 6.25], [7, 9]]'
      groups: '{pair: "p\(.n / 2 | floor)"}'
    metrics:
      accuracy:
      both: {all_right_in: pair}
  choices:
    item: {type: choices, options: '["salt", "oil", "rice"]', answer: '["A", "C"]'}
  yes_no:
    item: {type: yes_no, answer: 'true'}
  caption:
    item:
      type: caption
      answer: '["a cook stirs the soup", "two boys kick red balls", "rain falls on an old roof", "she paints some tall doors"][.n] | [., . + " slowly"]'
  mixed:
    item:
      type: 'if .n < 2 then "number" else "choice" end'
      options: '["left", "right"]'
      answer: 'if .n < 2 then 12.5 else "B" end'
      groups: '{family: (if .n < 1 then "size" else "place" end), kind: ["length", "distance", "side", "side"][.n]}'
    metrics:
      overall: {score: relative_accuracy, mean_over: [family, kind]}
  judged:
    item: {type: text, answer: '"soup"'}
    judge: {prompt: '"Grade \(.reply) against \(.answers[0])."', scale: [0, 5]}
  partly_judged:
    item:
      type: 'if .n < 2 then "text" else "yes_no" end'
      answer: 'if .n < 2 then "soup" else "yes" end'
      groups: '{form: (if .n < 2 then "open" else "closed" end)}'
    judge: {prompt: '"Grade \(.reply) against \(.answers[0])."'}
