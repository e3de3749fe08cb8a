name: vggsound
format: 2
title: VGGSound
licence: The annotations are under CC BY 4.0; the videos remain their owners'.
citation: "Chen et al., VGGSound: A Large-scale Audio-Visual Dataset, 2020"
download: https://github.com/hche11/VGGSound, in data
files:
  main: {path: [vggsound.csv, "t[er]*.csv", data/vggsound.csv, "data/t[er]*.csv"], header: false}
recognize:
  when: |
    length == 2 and (.[0] | test("^[-\\w]{11}_\\d{6}\\.mp4$"))
    or length == 4 and (.[0] | length == 11) and (.[1] | test("^\\d+$")) and (.[2] | test("[a-z]"))
      and (.[3] | IN("train", "test"))
# vggsound.csv has id, start, label and split. train.csv and test.csv have ID_START.mp4 and label.
records: |
  if length == 4 then {id: .[0], start: .[1], label: .[2], split: .[3]}
  else (.[0] | capture("^(?<id>.+)_(?<start>\\d+)\\.mp4$") // error("expected a name such as ID_000030.mp4"))
    + {label: .[1], split: ($file | capture("(^|/)(?<split>train|test)").split // null)}
  end
clip:
  youtube: .id
  start: .start
  # Some uploads end before the 10 s do.
  until: (.start | seconds) + 10
  id: .id + "_" + (.start | padded(6))
  split: .split
  labels: '{label: .label}'
