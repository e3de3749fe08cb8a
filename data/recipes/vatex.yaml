# This recipe met no whole file in the authors' layout: only five of their rows, and VALUE's copy of the validation set.
name: vatex
format: 2
title: VATEX
licence: No licence was confirmed for the annotations, so see the dataset's site; the videos remain their owners'.
citation: "Wang et al., VaTeX: A Large-Scale, High-Quality Multilingual Dataset for Video-and-Language Research, 2019"
download: https://eric-xw.github.io/vatex-website, as vatex_validation_v1.0.json
authors_prompt: none, since their model is not prompted
files:
  main:
    path:
      - vatex_validation*.json
      - vatex_*.json
      - vatex_en_c_val_release.jsonl
      - reference_data/vatex_en_c/vatex_en_c_val_release.jsonl
    each: true
  value:
    path: ["vatex_en_c_*_release.jsonl", "reference_data/vatex_en_c/vatex_en_c_*_release.jsonl"]
    index: .vid_name
    optional: true
# The authors' layout, or VALUE's. A submission to VALUE has no duration.
recognize:
  when: |
    (select(has("enCap") or keys == ["videoID"]).videoID // select(has("clip_id") and has("duration")).vid_name)
    | test("^[-\\w]{11}_\\d{6}_\\d{6}$")
records: |
  (.videoID // .vid_name) as $name
  | {$name, captions: (.enCap // (.descs // empty | map(.desc)) // null), clip_id: (.clip_id // $value[$name].clip_id)}
  + ($name | capture("^(?<id>.+)_(?<start>\\d+)_(?<end>\\d+)$") // error("expected a name such as ID_000010_000020"))
clip:
  youtube: .id
  start: .start
  # The spans are Kinetics', whose uploads may end first.
  until: .end
  id: .name
  split: |
    $file | if test("private") then "private_test" elif test("test") then "public_test"
    elif test("train") then "training" elif test("_val") then "validation" else empty end
  caption: .captions
tasks:
  caption:
    item:
      id: .name
      type: caption
      question: '"What happens in this video?"'
      answer: .captions
      notes: '{"Id in VALUE": .clip_id}'
    prompts:
      plain: '"\(.question)\n\(.instruction)"'
    metrics:
      cider: {score: cider_d}
      bleu_4: {score: bleu_4}
      rouge_l: {score: rouge_l}
    submission:
      # VALUE's, whose scorer knows a clip by its clip_id alone.
      jsonl: |
        .[] | {
          video_id: .id,
          clip_id: (.notes["Id in VALUE"] // error("put VALUE's vatex_en_c_val_release.jsonl beside the annotations") | tonumber),
          descs: [{desc: (.answer // "")}]
        }
      # COCO's results, as pycocoevalcap takes them.
      json: 'map({image_id: .id, caption: (.answer // "")})'
