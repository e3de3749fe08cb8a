name: activitynet-captions
title: ActivityNet Captions
licence: No licence is known for the annotations; the videos remain their owners'.
citation: Krishna et al., Dense-Captioning Events in Videos, 2017
download: https://cs.stanford.edu/people/ranjaykrishna/densevid
files:
  main: {path: [val_1.json, val_2.json, train.json], each: true}
recognize:
  fields: [duration, timestamps, sentences]
  # YouCook2 is also passed around in this layout, and only the file's name tells them apart.
  when: $file | test("yc2|youcook"; "i") | not
records: |
  .key as $video | .value
  | if (.timestamps | length) != (.sentences | length) then error("its timestamps and sentences differ in number") end
  | [.timestamps, .sentences] | transpose[] | {$video, span: .[0], sentence: .[1]}
# Many spans end after their video does. A build that clamps takes what there is of them.
clip:
  youtube: .video | if length == 13 then ltrimstr("v_") end
  file: .video
  start: .span[0]
  end: .span[1]
  caption: .sentence
