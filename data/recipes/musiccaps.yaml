name: musiccaps
format: 2
title: MusicCaps
licence: The annotations are under CC BY-SA 4.0; the videos remain their owners'.
citation: "Agostinelli et al., MusicLM: Generating Music From Text, 2023"
download: https://www.kaggle.com/datasets/googleai/musiccaps
files:
  main: {path: "musiccaps*.csv"}
recognize:
  fields: [ytid, start_s, end_s, aspect_list, caption]
clip:
  youtube: .ytid
  start: .start_s
  end: .end_s
  caption: .caption
  labels: |
    def flag: tostring | ascii_downcase == "true";
    {
      aspect: (.aspect_list | frompython),
      mid: (.audioset_positive_labels // "" | split(",")),
      is_balanced_subset: (.is_balanced_subset | flag),
      is_audioset_eval: (.is_audioset_eval | flag)
    }
