name: audioset
format: 2
title: AudioSet
licence: The annotations are under CC BY 4.0; the videos remain their owners'.
citation: "Gemmeke et al., Audio Set: An Ontology and Human-Labeled Dataset for Audio Events, 2017"
download: https://research.google.com/audioset/download.html; class_labels_indices.csv beside the segments adds the labels' names
files:
  main: {path: "*_segments.csv", header: false, comment: "#"}
  classes: {path: class_labels_indices.csv, index: .mid, optional: true}
recognize:
  when: length == 4 and (.[3] | test("^/[mtg]/"))
clip:
  youtube: .[0]
  start: .[1]
  end: .[2]
  split: $file | capture("^(?<split>eval|(un)?balanced_train)_").split
  labels: |
    (.[3] | split(",")) as $mids
    | {mid: $mids, label: (if $classes then [$mids[] | $classes[.].display_name // .] else null end)}
