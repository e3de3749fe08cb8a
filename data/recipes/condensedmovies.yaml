name: condensedmovies
format: 2
title: Condensed Movies
licence: No licence is known for the annotations; the videos remain their owners'.
citation: "Bain et al., Condensed Movies: Story Based Retrieval with Contextual Embeddings, 2020"
download: https://github.com/m-bain/CondensedMovies, in data/metadata
files:
  main: {path: [clips.csv, metadata/clips.csv, data/metadata/clips.csv]}
  durations: {path: [durations.csv, metadata/durations.csv, data/metadata/durations.csv], index: .videoid}
  descriptions: {path: [descriptions.csv, metadata/descriptions.csv, data/metadata/descriptions.csv], index: .videoid, optional: true}
recognize:
  fields: [videoid, clip_idx, clip_tot, title, clip_name, imdbid]
# An upload goes on into an advertisement, which its duration leaves out. One that has no duration
# is taken whole, as the authors' script leaves it, and its label says so.
clip:
  youtube: .videoid
  end: $durations[.videoid].duration // empty
  id: .videoid
  caption: $descriptions[.videoid].description
  labels: '{title, clip_name, imdbid, year: (.year | rtrimstr(".0")), outro_removed: ($durations[.videoid] != null)}'
