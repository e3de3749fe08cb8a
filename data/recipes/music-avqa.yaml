name: music-avqa
format: 2
title: MUSIC-AVQA
licence: The repository has an MIT licence, and its README says GPL-3.0; the videos remain their owners'.
citation: Li et al., Learning to Answer Questions in Dynamic Audio-Visual Scenarios, 2022
download: https://github.com/GeWu-Lab/MUSIC-AVQA, in data/json_update; its README links to the videos
authors_prompt: none, since their model picks from a list
files:
  main:
    path: [avqa-test.json, avqa-val.json, data/json_update/avqa-test.json, json_update/avqa-test.json, data/json/avqa-test.json]
    each: true
recognize:
  fields: [video_id, question_id, type, question_content, templ_values, anser]
clip:
  file: .video_id + ".mp4"
  split: $file | capture("-(?<split>train|val|test)[^/]*$").split
item:
  id: .question_id
  # The older files, in data/json, have some questions twice with different answers. The authors score both rows.
  repeated_ids: number
  # As in the authors' data loader, each <Placeholder> takes the next of the template's values.
  question: |
    reduce (.templ_values | frompython[]) as $value (.question_content; sub("<\\w+>"; $value | gsub("_"; " ")))
    | if test("<\\w+>") then error("templ_values has too few values") end
  answer: '[.anser, (.anser | gsub("_"; " "))]'
  groups: '.type | frompython | {modality: .[0], type: join(" ")}'
show: {audio: true}
# The authors' model picks from 42 answers. These are the 41 of val and test, and "ten".
prompts:
  plain: |
    "\(.question)\nReply with one answer from this list, as it is written here, and nothing else:\n"
    + "yes, no, left, middle, right, indoor, outdoor, simultaneously, "
    + "zero, one, two, three, four, five, six, seven, eight, nine, ten, more than ten, "
    + "accordion, acoustic guitar, bagpipe, banjo, bassoon, cello, clarinet, congas, drum, electric bass, erhu, "
    + "flute, guzheng, piano, pipa, saxophone, suona, trumpet, tuba, ukulele, violin, xylophone"
