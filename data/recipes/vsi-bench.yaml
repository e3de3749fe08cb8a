# This recipe has met no real file in the authors' layout: only Spatial-MLLM's copy, and a file rebuilt from it.
name: vsi-bench
format: 2
title: VSI-Bench
licence: The authors' repository is under Apache-2.0, and does not say whether that covers the data; the videos are ScanNet's, ScanNet++'s and ARKitScenes'.
citation: "Yang et al., Thinking in Space: How Multimodal Large Language Models See, Remember and Recall Spaces, 2024"
download: https://huggingface.co/datasets/nyu-visionx/VSI-Bench
authors_prompt: lmms_eval/tasks/vsibench in github.com/vision-x-nyu/thinking-in-space
files:
  main: {path: [test.jsonl, "test*.parquet", "data/test*.parquet", eval_vsibench.json], each: true}
recognize:
  when: |
    has("scene_name") and has("dataset") and has("question_type") and has("question") and has("ground_truth")
    or has("problem_id") and has("original_question_type") and (.path | test("(arkitscenes|scannet|scannetpp)/"))
# The second form is Spatial-MLLM's copy.
records: |
  if has("scene_name") then .path = "\(.dataset)/\(.scene_name).mp4"
  else {
    id: .problem_id, question: .problem, question_type: .original_question_type, options, path: (.path | ltrimstr("./")),
    ground_truth: (.solution | ltrimstr("<answer>") | rtrimstr("</answer>"))
  } end
clip:
  file: .path
split: test
item:
  id: .id
  question: .question
  type: if .options | length > 0 then "choice" else "number" end
  options: .options
  answer: .ground_truth
  answer_is: letter
  # The three levels of relative direction make one of the eight tasks.
  groups: '{task: (.question_type | sub("_(easy|medium|hard)$"; "")), question_type}'
metrics:
  overall: {score: relative_accuracy, mean_over: [task, question_type]}
show: {frames: 32}
prompts:
  plain: '[.question, .listed, .instruction] | map(select(. != "")) | join("\n")'
