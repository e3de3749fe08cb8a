name: colours
files:
  main: {path: questions.csv}
clip: {file: .video, start: .start, end: .end}
item: {id: .id, question: .question, options: '[.a, .b]', answer: .answer}
