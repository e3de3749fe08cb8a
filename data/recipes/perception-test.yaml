# This recipe has met no real file. Its layouts are those that others' loaders and lmms-lab's dataset card describe.
name: perception-test
format: 2
title: Perception Test
licence: The annotations and the videos are under CC BY 4.0.
citation: "Pătrăucean et al., Perception Test: A Diagnostic Benchmark for Multimodal Video Models, 2023"
download: https://github.com/google-deepmind/perception_test, whose README links to the multiple-choice annotations, the cut frame mapping and the videos
authors_prompt: none is published
files:
  main:
    path:
      - mc_question_valid.json
      - all_valid.json
      - mc_question_test.json
      - mc_question_train.json
      - mc_question_val/*.parquet
      - mc_question/*.parquet
    each: true
  cuts: {path: "cut_frame_mapping_*.json", optional: true}
recognize:
  when: |
    if has("video_name") then has("question_id") and (.options | length == 3) and (.video_name | test("^video_\\d+$"))
    else .value | has("metadata") and has("mc_question") end
records: |
  if has("video_name") then .id = .question_id
  else {video_name: .key, frame_rate: .value.metadata.frame_rate} + .value.mc_question[]? end
clip:
  file: .video_name + ".mp4"
  # The end of some videos gives the answer away. Those of the test split are already cut.
  until: |
    ($cuts[.video_name] | numbers | select(. > 0)) as $frame
    | $frame / (.frame_rate // error("the cut frame needs the frame rate, which only the authors' JSON has"))
  split: $file | split("/")[-1] | [scan("train|valid|test")][-1] // empty
split: valid
item:
  id: '"\(.video_name)_\(.id)"'
  question: .question
  type: choice
  options: .options
  # With labels, a reply that quotes an option such as "I don't know" is not taken for a refusal.
  option_labels: '[range(.options | length) | [65 + .] | implode]'
  answer: .answer_id // empty | tonumber
  answer_is: position
  # The authors' scorer takes a question's areas from its tags, and not from its area.
  groups: |
    (.tag // []) as $tags
    | {reasoning, tag, area: ({
        memory: ["change detection", "event recall", "sequencing", "visual discrimination"],
        abstraction: ["action counting", "event counting", "feature matching", "object counting", "pattern breaking",
          "pattern discovery"],
        physics: ["collision", "conservation", "containment", "material", "motion", "occlusion", "object attributes",
          "object permanence", "quantity", "solidity", "spatial relations", "stability"],
        semantics: ["action recognition", "adversarial action", "colour recognition", "distractor action",
          "distractor object", "general knowledge", "language", "object recognition", "part recognition",
          "place recognition", "state recognition", "task completion"]
      } | map_values(select(. - $tags != .)) | keys)}
    | del(.[] | select(length == 0))
metrics:
  accuracy:
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
submission:
  json: |
    map(. + (.id | capture("^(?<video>.*)_(?<place>\\d+)$"))) | group_by(.video)
    | map({key: .[0].video, value: map({
        id: (.place | tonumber), answer_id: .answer, answer: (if .answer then .options[.answer] else null end)
      })})
    | from_entries
