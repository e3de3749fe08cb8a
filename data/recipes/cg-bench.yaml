name: cg-bench
format: 2
title: CG-Bench
licence: The authors' repository states no licence; the videos remain their owners'.
citation: "Chen et al., CG-Bench: Clue-grounded Question Answering Benchmark for Long Video Understanding, 2024"
download: https://huggingface.co/datasets/CG-Bench/CG-Bench
authors_prompt: run/utils.py in github.com/CG-Bench/CG-Bench
files:
  main: {path: [cgbench_mini.json, cgbench.json, "*mini*/*.parquet", "data/*.parquet"], each: true}
recognize:
  fields: [qid, video_uid, question, choices, right_answer, clue_intervals]
clip:
  file: .video_uid + ".mp4"
  subtitles: '"cg_subtitles/\(.video_uid).srt"'
  split: $file | if test("mini") then "mini" elif test("cgbench[.]json") then "full" else empty end
split: mini
item:
  id: .qid
  question: .question
  options: .choices
  answer: .right_answer
  answer_is: letter
  spans: .clue_intervals
  groups: '{domain, sub_category}'
show: {frames: 32, sampling: centres, timestamps: true}
prompts:
  subtitles: |
    [frames, sampled_transcript("What is said at these frames:\n"; "\n"), "\(.question)\n\(.listed)\n\(.instruction)"]
  no_subtitles: '"\(.question)\n\(.listed)\n\(.instruction)"'
tasks:
  qa:
    title: Long-video accuracy
    item:
      type: choice
      # With labels, a reply that quotes an option such as "Cannot be determined" is not taken for a refusal.
      option_labels: '[range(.choices | length) | [65 + .] | implode]'
    metrics:
      accuracy:
  grounding:
    title: Clue grounding
    optional: true
    item:
      type: spans
      # The authors show the options here too.
      question: '"\(.question)\n\(.choices | lettered)"'
      answer: .clue_intervals
    metrics:
      miou: {score: set_iou}
      rec_iou: {score: set_iou, at_least: [0.1, 0.2, 0.3, 0.4, 0.5]}
    prompts:
      subtitles: |
        [
          frames, sampled_transcript("What is said at these frames:\n"; "\n"),
          "\(.question)\nDo not answer this question, but find every part of the video that is needed to answer it. "
          + "Reply with a JSON list of [start, end] pairs in seconds and nothing else."
        ]
      no_subtitles: |
        "\(.question)\nDo not answer this question, but find every part of the video that is needed to answer it. "
        + "Reply with a JSON list of [start, end] pairs in seconds and nothing else."
  # The authors join the replies to the two tasks above. This one asks for both in one reply.
  grounded:
    title: Answers with their clues
    optional: true
    item: {type: choice_with_spans}
    metrics:
      acc_iou: {score: set_iou, at_least: [0.1, 0.2, 0.3, 0.4, 0.5], with_choice: true}
      miou: {score: set_iou}
      rec_iou: {score: set_iou, at_least: [0.1, 0.2, 0.3, 0.4, 0.5]}
      accuracy:
