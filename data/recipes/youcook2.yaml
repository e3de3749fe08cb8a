name: youcook2
title: YouCook2
licence: No licence is known for the annotations; the videos remain their owners'.
citation: Zhou et al., Towards Automatic Learning of Procedures from Web Instructional Videos, 2018
download: http://youcook2.eecs.umich.edu/download, as youcookii_annotations_trainval.json
files:
  main: {path: ["youcookii_annotations*.json", "yc2_*.json"], each: true, within: database}
recognize:
  when: .value | has("recipe_type") and has("annotations") or has("timestamps") and ($file | test("yc2|youcook"; "i"))
# The authors' layout, or that of ActivityNet Captions. Two videos have a video_url that is not
# their key's; the key is used.
records: |
  (.key | if length == 13 then ltrimstr("v_") end) as $video | .value
  | if has("annotations") then {$video, subset, recipe_type} + .annotations[]
    elif (.timestamps | length) != (.sentences | length) then error("its timestamps and sentences differ in number")
    else [.timestamps, .sentences] | transpose[] | {$video, segment: .[0], sentence: .[1]}
    end
clip:
  youtube: .video
  start: .segment[0]
  end: .segment[1]
  split: .subset
  caption: .sentence
  labels: '{recipe_type}'
