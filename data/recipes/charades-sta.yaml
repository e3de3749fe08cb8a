name: charades-sta
format: 2
title: Charades-STA
licence: No licence is known for the annotations; the videos are Charades', so see its terms.
citation: "Gao et al., TALL: Temporal Activity Localization via Language Query, 2017"
download: https://github.com/jiyanggao/TALL, whose README links to the annotations; the videos are Charades'
authors_prompt: none, since their model is not prompted
files:
  # An id has its line's number, so only one file is read.
  main: {path: [charades_sta_test.txt, "charades_sta_*.txt"], format: lines}
recognize:
  when: test("^[0-9A-Z]{5} [0-9.]+ [0-9.]+##")
records: |
  capture("^(?<video>\\S+) (?<start>\\S+) (?<end>\\S+?)##(?<sentence>.*)$")
  // error("expected a line such as AB12C 2.4 9.0##a person sits down.")
clip:
  file: .video + ".mp4"
  split: $file | capture("(^|[/_-])(?<split>train|val|test)[^/]*$").split
tasks:
  grounding:
    item:
      id: '"\(.video)_\($number)"'
      type: span
      question: .sentence
      # As published, though some spans end after their video does.
      answer: '[.start, .end]'
    prompts:
      plain: '"Find the part of the video that this sentence describes:\n\(.question)\n\(.instruction)"'
    metrics:
      r1_0.5: {score: iou, at_least: 0.5}
      r1_0.3: {score: iou, at_least: 0.3}
      r1_0.7: {score: iou, at_least: 0.7}
      miou: {score: iou}
