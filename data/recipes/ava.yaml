name: ava
format: 2
title: AVA Actions
licence: The annotations are said to be under CC BY 4.0, which was not confirmed at their source; the videos remain their owners'.
citation: "Gu et al., AVA: A Video Dataset of Spatio-temporally Localized Atomic Visual Actions, 2018"
download: https://research.google.com/ava/download.html
files:
  main: {path: "ava_*_v[12].[0-9].csv", header: false}
recognize:
  when: (length == 7 or length == 8) and (.[1] | test("^\\d+$")) and all(.[2:6][] | tonumber; 0 <= . and . <= 1)
# A row is one action of one person. The clip is the 3 s around its key frame.
clip:
  youtube: .[0]
  start: (.[1] | seconds) - 1.5
  end: (.[1] | seconds) + 1.5
  split: $file | capture("_(?<split>train|val|test)_").split
  labels: |
    select(length > 6)
    | {action: [.[6] | tonumber], person: [{box: (.[2:6] | map(tonumber)), action: (.[6] | tonumber), id: .[7]}]}
