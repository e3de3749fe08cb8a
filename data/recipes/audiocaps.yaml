name: audiocaps
format: 2
title: AudioCaps
licence: The repository has an MIT licence, and its README allows academic use only; the videos remain their owners'.
citation: "Kim et al., AudioCaps: Generating Captions for Audios in the Wild, 2019"
download: https://github.com/cdjkim/audiocaps, in dataset
files:
  main: {path: ["*.csv", "dataset/*.csv"]}
recognize:
  fields: [audiocap_id, youtube_id, start_time, caption]
clip:
  youtube: .youtube_id
  start: .start_time
  # Some uploads end before the 10 s do.
  until: (.start_time | seconds) + 10
  split: $file | capture("(^|/)(?<split>train|val|test)").split
  caption: .caption
  labels: '{audiocap_id: [.audiocap_id]}'
