name: music-avqa
title: MUSIC-AVQA
licence: The repository has an MIT licence, and its README says GPL-3.0; the videos remain their owners'.
citation: Li et al., Learning to Answer Questions in Dynamic Audio-Visual Scenarios, 2022
download: https://github.com/GeWu-Lab/MUSIC-AVQA, in data/json_update; its README links to the videos
files:
  main: {path: [avqa-test.json, avqa-val.json, data/json_update/avqa-test.json], each: true}
recognize:
  fields: [video_id, question_id, type, question_content, templ_values, anser]
clip:
  file: .video_id + ".mp4"
item:
  id: .question_id
  # As in the authors' data loader, each <Placeholder> takes the next of the template's values.
  question: |
    reduce (.templ_values | frompython[]) as $value (.question_content; sub("<\\w+>"; $value | gsub("_"; " ")))
    | if test("<\\w+>") then error("templ_values has too few values") end
  answer: '[.anser, (.anser | gsub("_"; " "))]'
  groups: '.type | frompython | {modality: .[0], type: join(" ")}'
# The authors' model picks from a list of answers and has no prompt.
prompts:
  plain: '"\(.question) Answer the question using a single word or phrase."'
