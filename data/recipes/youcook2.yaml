name: youcook2
format: 2
title: YouCook2
licence: No licence is known for the annotations; the videos remain their owners'.
citation: Zhou et al., Towards Automatic Learning of Procedures from Web Instructional Videos, 2018
download: http://youcook2.eecs.umich.edu/download, as youcookii_annotations_trainval.json
authors_prompt: none, since their model is not prompted
files:
  main:
    path: ["youcookii_annotations*.json", "yc2_annotations*.json", "yc2_*.json", "annotations/youcookii_annotations*.json"]
    each: true
    within: database
  value: {path: ["yc2c_*_release.jsonl", "reference_data/yc2c/yc2c_*_release.jsonl"], index: .vid_name, optional: true}
recognize:
  when: .value | has("recipe_type") and has("annotations") or has("timestamps") and ($file | test("yc2|youcook"; "i"))
# The authors' layout, or that of ActivityNet Captions. Two videos have a video_url that is not
# their key's; the key is used.
records: |
  (.key | if length == 13 then ltrimstr("v_") end) as $video | .value
  | if has("annotations") then {$video, subset, recipe_type} + (.annotations | to_entries[] | {id: .key} + .value)
    elif (.timestamps | length) != (.sentences | length) then error("its timestamps and sentences differ in number")
    else range(.sentences | length) as $id | {$video, $id, segment: .timestamps[$id], sentence: .sentences[$id]}
      | .subset = ({train: "training", val: "validation"}[$file | capture("_(?<name>train|val)\\.").name] // null)
    end
clip:
  youtube: .video
  start: .segment[0]
  end: .segment[1]
  split: .subset
  caption: .sentence
  labels: '{recipe_type}'
split: validation
tasks:
  caption:
    optional: true
    item:
      id: '"\(.video)_\(.id)"'
      type: caption
      question: '"Which step of a recipe does this video show? Put it as a short instruction to a cook."'
      answer: .sentence
      notes: '{"Id in VALUE": $value["\(.video)_\(.id)"].clip_id}'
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
          clip_id: (.notes["Id in VALUE"] // error("put VALUE's yc2c_val_release.jsonl beside the annotations") | tonumber),
          descs: [{desc: (.answer // "")}]
        }
      # COCO's results, as pycocoevalcap takes them.
      json: 'map({image_id: .id, caption: (.answer // "")})'
