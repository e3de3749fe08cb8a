name: videommmu
format: 2
title: Video-MMMU
licence: The authors' repository states a licence for its code, and none for the data; the videos remain their owners'.
citation: "Hu et al., Video-MMMU: Evaluating Knowledge Acquisition from Multi-Discipline Professional Videos, 2025"
download: https://huggingface.co/datasets/lmms-lab/VideoMMMU
authors_prompt: lmms_eval/tasks/videommmu in github.com/EvolvingLMMs-Lab/VideoMMMU
files:
  main:
    path: ["data/*_video.json", "*_video.json", "[ACP]*ion/*.parquet", "test-*.parquet"]
    each: true
    within: [Perception, Comprehension, Adaptation]
recognize:
  when: |
    .value // . | has("question") and has("options") and has("answer")
    and (has("link_selected") or has("question_type") and all(keys[]; test("^image_|^video|choices") | not))
    and (.id | test("^(dev|validation|test|new)_[A-Z][A-Za-z_]+_\\d+$"))
# A row does not say its track. GitHub has it in the file's name, and Hugging Face in the folder's.
records: |
  .value // .
  | .track = ("\($folder)/\($file)" | ascii_downcase | [scan("perception|comprehension|adaptation")][-1]
      // error("neither the file's name nor its folder's has Perception, Comprehension or Adaptation"))
  | .subject = (.id | split("_")[1:-1] | join("_"))
  # One answer is a list of the forms of a number, with a quote missing.
  | .numbers = [.answer | tostring | splits("[][', ]+") | tonumber?]
  | .is_number = ((.options | length) == 0 and (.answer | tostring | test("^(-?[\\d.]+$|\\[)")) and .numbers != [])
clip:
  # Not the upload on YouTube, which lacks the image that the authors put at the video's end.
  file: .id + ".mp4"
split: test
item:
  id: .id
  question: .question
  type: choice
  options: .options
  # With labels, a reply that quotes an option such as "Cannot be determined" is not taken for a refusal.
  option_labels: '[range(.options | length) | [65 + .] | implode]'
  answer: if .is_number then .numbers else .answer end
  answer_is: letter
  groups: |
    .subject as $subject
    | {subject, discipline: ({
        Art: ["Art", "Art_Theory", "Design", "Music"],
        Business: ["Accounting", "Economics", "Finance", "Manage", "Marketing"],
        Science: ["Biology", "Chemistry", "Geography", "Math", "Physics"],
        Medicine: ["Basic_Medical_Science", "Clinical_Medicine", "Diagnostics_and_Laboratory_Medicine", "Pharmacy", "Public_Health"],
        Humanities: ["History", "Literature", "Sociology", "Psychology"],
        Engineering: ["Agriculture", "Architecture_and_Engineering", "Computer_Science", "Electronics", "Energy_and_Power",
          "Materials", "Mechanical_Engineering"]
      } | map_values(select(any(. == $subject))) | keys)}
metrics:
  accuracy:
# With both ends, since Adaptation's image is the last frame.
show: {frames: 32, sampling: ends}
prompts:
  plain: '"\(.question)\n\(.listed)\n\(.instruction)"'
# The three have the same ids.
tasks:
  perception:
    title: Perception
    when: .track == "perception"
  comprehension:
    title: Comprehension
    when: .track == "comprehension"
  adaptation:
    title: Adaptation
    when: .track == "adaptation"
    item:
      type: if .options | length > 0 then "choice" elif .is_number then "number" else "text" end
    metrics:
      accuracy: {score: rounded}
    prompts:
      plain: |
        ["The video is a lesson, and its last frame is the image that goes with this problem. Use the lesson to solve it.",
          .question, .listed, .instruction] | map(select(. != "")) | join("\n")
