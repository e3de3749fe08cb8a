# This recipe has met no real file in the authors' layout: only Tarsier's copy, and files rebuilt from it.
name: tvbench
format: 2
title: TVBench
licence: The authors' repository states no licence; the videos are those of other datasets.
citation: "Cores et al., TVBench: Redesigning Video-Language Evaluation, 2024"
download: https://huggingface.co/datasets/FunAILab/TVBench
authors_prompt: infer.ipynb in github.com/daniel-cores/tvbench
files:
  main: {path: [TVBench.jsonl, "json/*_*.json", "*_*.json"], each: true}
recognize:
  # MVBench has these fields, eight of the file names and even some rows. The other files of the folder decide, and
  # for a file by itself its rows do, where they differ. The recipe mvbench has the opposite rule.
  when: |
    def only_here: test("^(egocentric_sequence|object_count)[.]");
    def only_there: test("^(action_prediction|character_order|counterfactual_inference|egocentric_navigation|"
      + "episodic_reasoning|fine_grained_(action|pose)|moving_(attribute|count)|object_(existence|interaction)|"
      + "state_change)[.]");
    if has("messages") then has("vid") and (.dataset | startswith("TVBench/"))
    elif has("video") and has("question") and has("candidates") and has("answer") then
      ($file | split("/")[-1]) as $name
      | (.candidates | length) as $options
      | {
          action_antonym: ($options == 2), action_count: ($options == 4), action_sequence: ($options == 2),
          scene_transition: ($options == 2), moving_direction: (.question | startswith("Which direction does")),
          unexpected_action: (.question | startswith("Locate the")), action_localization: true, object_shuffle: true
        }[$name | split(".")[0]] as $by_row
      | if $by_row == null then $name | only_here
        else any($beside[]; only_here) or $by_row and (any($beside[]; only_there) | not) end
    else false end
records: |
  ($file | split("/")[-1] | split(".")[0]) as $stem
  | if has("messages") then
      # Tarsier's copy, which has no bounds.
      (.messages[0].content[-1].text | ltrimstr("Question: ") | [splits("\n\\([A-Z]\\) ")]) as $lines
      | {
          task: (.vid | split("/")[0]), path: .vid, question: $lines[0], candidates: $lines[1:],
          position: (.messages[1].content[-1].reference | explode[0] - 65)
        }
    else
      # Where two options have the answer's text, the authors take the last.
      .answer as $answer
      | .task = $stem | .path = $stem + "/" + .video | .position = ((.candidates | rindex([$answer])) // $answer)
    end
  | .id = "\($stem)_\($number)"
clip:
  file: .path
  start: .start // empty
  # The authors' sampler stops at the video's last frame.
  until: .end // empty
split: test
item:
  id: .id
  question: .question
  type: choice
  options: .candidates
  answer: .position | if type == "string" then error("the answer is none of the candidates") end
  answer_is: position
  groups: '{task}'
metrics:
  # The paper's average. The authors' notebook prints the other.
  accuracy: {mean_over: task}
  micro_accuracy:
show:
  frames: 16
  sampling: centres
  system: You answer questions about short videos. The frames are in order of time, and what changes between them matters.
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
