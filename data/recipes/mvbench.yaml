name: mvbench
format: 2
title: MVBench
licence: The annotations are under the MIT licence; the videos are for academic research only, and remain their owners'.
citation: "Li et al., MVBench: A Comprehensive Multi-modal Video Understanding Benchmark, 2024"
download: https://huggingface.co/datasets/OpenGVLab/MVBench
authors_prompt: video_chat2/mvbench.ipynb in github.com/OpenGVLab/Ask-Anything
files:
  main: {path: ["json/*_*.json", "*_*.json"], each: true}
recognize:
  fields: [video, question, candidates, answer]
  # TVBench has these fields, eight of the file names and even some rows. The other files of the folder decide, and
  # for a file by itself its rows do, where they differ. The recipe tvbench has the opposite rule.
  when: |
    def only_here: test("^(action_prediction|character_order|counterfactual_inference|egocentric_navigation|"
      + "episodic_reasoning|fine_grained_(action|pose)|moving_(attribute|count)|object_(existence|interaction)|"
      + "state_change)[.]");
    ($file | split("/")[-1]) as $name
    | (.candidates | length) as $options
    | {
        action_antonym: ($options != 2), action_count: ($options != 4), action_sequence: ($options != 2),
        scene_transition: ($options != 2), moving_direction: (.question | startswith("Which direction does") | not),
        unexpected_action: (.question | startswith("Locate the") | not), action_localization: true, object_shuffle: true
      }[$name | split(".")[0]] as $by_row
    | if $by_row == null then $name | only_here
      elif any($beside[]; test("^(egocentric_sequence|object_count)[.]")) then false
      else any($beside[]; only_here) or $by_row end
# Each task's videos are in a folder of their source. It is named where the file's name alone could mean two videos.
records: |
  .task = ($file | split("/")[-1] | split(".")[0])
  | .folder = ({
      action_sequence: "Charades_v1_480/", action_prediction: "Charades_v1_480/", object_interaction: "Charades_v1_480/",
      action_localization: "sta_video/", episodic_reasoning: "frames_fps3_hq/",
      object_existence: "video_validation/", moving_direction: "video_validation/", moving_count: "video_validation/",
      moving_attribute: "video_validation/", counterfactual_inference: "video_validation/",
      object_shuffle: "perception/videos/", action_count: "perception/videos/", state_change: "perception/videos/",
      character_order: "perception/videos/",
      action_antonym: "", fine_grained_action: "", fine_grained_pose: "", unexpected_action: "", scene_transition: "",
      egocentric_navigation: ""
    }[.task] // error("the file is not named after one of MVBench's tasks"))
  # The authors' loader puts the first of a folder's frames at 1/3 s, and not at 0 s.
  | if .task == "episodic_reasoning" then (.start, .end | numbers) |= ([(. * 1000 | round) - 333, 0] | max / 1000) end
clip:
  file: .folder + .video
  frame_rate: if .task == "episodic_reasoning" then 3 else empty end
  start: .start // empty
  # The authors' sampler stops at the video's last frame.
  until: .end // empty
split: test
item:
  id: '"\(.task)_\($number)"'
  question: .question
  type: choice
  options: .candidates
  # With labels, a reply that quotes an option such as "Not sure" is not taken for a refusal.
  option_labels: '[range(.candidates | length) | [65 + .] | implode]'
  # Five counterfactual questions have one option, and the authors count them.
  fewest_options: 1
  answer: .answer | tostring
  answer_is: text
  groups: '{task}'
metrics:
  accuracy:
show:
  frames: 16
  sampling: centres
  system: You answer questions about short videos. The frames are in order of time, and what changes between them matters.
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
