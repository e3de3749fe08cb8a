name: how2qa
format: 2
title: How2QA
licence: The repository, which holds the annotations, has an MIT licence; the videos remain their owners'.
citation: "Li et al., HERO: Hierarchical Encoder for Video+Language Omni-representation Pre-training, 2020"
download: https://github.com/ych133/How2R-and-How2QA, in how2QA
authors_prompt: none, since their model scores each option
files:
  main: {path: [how2QA_val_release.csv, "how2QA_*.csv", how2QA/how2QA_val_release.csv], header: false}
recognize:
  when: length == 7 and (.[1] | test("^\\[[0-9.]+:[0-9.]+\\]$"))
# A row is the video, [start:end], three wrong answers, the question and the right answer.
records: |
  {video: .[0], wrong: .[2:5], question: .[5], right: .[6]}
  + (.[1] | capture("^\\[(?<start>[0-9.]+):(?<end>[0-9.]+)\\]$") // error("expected a span such as [7.2:18.0]"))
clip:
  youtube: .video
  start: .start
  end: .end
  split: $file | capture("_(?<split>train|val|test)_").split
item:
  id: ($file | sub(".*/"; "") | rtrimstr(".gz") | sub("\\.[^.]*$"; "")) + "_\($number)"
  question: .question
  # In the file's order the right answer would always be the last, so a hash shuffles them.
  options: |
    .question as $question
    | .wrong + [.right] | sort_by(reduce (. + $question | explode[]) as $c (0; (. * 257 + $c) % 1000003))
  answer: .right
prompts:
  subtitles: '[transcript("What is said in the video:\n"; "\n\n"), "\(.question)\n\(.listed)\n\(.instruction)"]'
  no_subtitles: '"\(.question)\n\(.listed)\n\(.instruction)"'
