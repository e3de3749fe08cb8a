name: kinetics
format: 2
title: Kinetics
licence: The annotations are said to be under CC BY 4.0, which was not confirmed at their source; the videos remain their owners'.
citation: Kay et al., The Kinetics Human Action Video Dataset, 2017
download: https://github.com/activitynet/ActivityNet, in Crawler/Kinetics/data
files:
  main: {path: ["kinetics*.csv", "Crawler/Kinetics/data/kinetics*.csv"]}
recognize:
  fields: [youtube_id, time_start, time_end, split]
clip:
  youtube: .youtube_id
  start: .time_start
  end: .time_end
  # The name that the official crawler gives the clip, so that such a file is used as it is.
  id: '"\(.youtube_id)_\(.time_start | seconds | padded(6))_\(.time_end | seconds | padded(6))"'
  split: .split
  labels: '{label: .label}'
