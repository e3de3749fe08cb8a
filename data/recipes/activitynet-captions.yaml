name: activitynet-captions
format: 2
title: ActivityNet Captions
licence: No licence is known for the annotations; the videos remain their owners'.
citation: Krishna et al., Dense-Captioning Events in Videos, 2017
download: https://cs.stanford.edu/people/ranjaykrishna/densevid
authors_prompt: none, since their models are not prompted
files:
  # val_1 and val_2 describe the same videos under the same ids, so only one file is read.
  main: {path: [val_1.json, val_2.json, train.json, captions/val_1.json], each: true}
recognize:
  fields: [duration, timestamps, sentences]
  # YouCook2 is also passed around in this layout, and only the file's name tells them apart.
  when: $file | test("yc2|youcook"; "i") | not
records: |
  .key as $video | .value
  | if (.timestamps | length) != (.sentences | length) then error("its timestamps and sentences differ in number") end
  | range(.sentences | length) as $place
  | {$video, $place, span: .timestamps[$place], sentence: .sentences[$place]}
# Many spans end after their video does. A build that clamps takes what there is of them.
clip:
  youtube: .video | if length == 13 then ltrimstr("v_") end
  file: .video
  start: .span[0]
  end: .span[1]
  split: $file | capture("(?<split>train|val_[12])[^/]*$").split
  caption: .sentence
tasks:
  grounding:
    optional: true
    # A sentence is looked for in the whole video.
    clip:
      youtube: .video | if length == 13 then ltrimstr("v_") end
      file: .video
    item:
      id: '"\(.video)_\(.place)"'
      type: span
      question: .sentence
      answer: .span
    prompts:
      plain: '"Find the part of the video that this sentence describes:\n\(.question)\n\(.instruction)"'
    metrics:
      r1_0.5: {score: iou, at_least: 0.5}
      r1_0.3: {score: iou, at_least: 0.3}
      r1_0.7: {score: iou, at_least: 0.7}
      miou: {score: iou}
