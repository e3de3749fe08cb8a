name: videomme
format: 2
title: Video-MME
licence: The annotations are for academic research only, and may not be passed on without the authors' approval; the videos remain their owners'.
citation: "Fu et al., Video-MME: The First-Ever Comprehensive Evaluation Benchmark of Multi-modal LLMs in Video Analysis, 2024"
download: https://github.com/BradyFU/Video-MME, which links to the Parquet file
authors_prompt: the README of github.com/BradyFU/Video-MME
files:
  main: {path: ["videomme/test-*.parquet", "test-*.parquet", "video*mme*.json"], each: true}
recognize:
  fields: [video_id, duration, domain, sub_category]
  when: has("url") or has("videoID")
# A row is a question, or a video with its questions.
records: |
  .videoID = (.videoID // (.url | capture("([?&]v=|youtu\\.be/|/shorts/|/embed/)(?<id>[-\\w]+)").id // .))
  | if has("questions") then del(.questions) + .questions[] end
clip:
  # Video 490's id has two characters too many. Its files are named by all 13.
  youtube: .videoID | if . == "azZZZbSwLQght" then .[:11] end
  id: .videoID
  subtitles: '"subtitle/\(.videoID).srt"'
  labels: '{video_id, duration, domain, sub_category}'
split: test
item:
  id: .question_id
  question: .question
  options: .options | frompython
  answer: .answer
  groups: '{duration, domain, sub_category, task_type}'
prompts:
  no_subtitles: '"\(.question)\n\(.listed)\n\(.instruction)"'
  # As the authors ask: only the lines that are on screen at a frame.
  subtitles: '[sampled_transcript("What is said at these frames:\n"; "\n\n"), "\(.question)\n\(.listed)\n\(.instruction)"]'
  all_subtitles: '[transcript("What is said in the video:\n"; "\n\n"), "\(.question)\n\(.listed)\n\(.instruction)"]'
submission:
  # The authors' scorer leaves out a question whose response is empty.
  json: |
    group_by(.labels.video_id) | map(
      (.[0].labels | {video_id, duration, domain, sub_category}) + {
        questions: map({
          question_id: .id, task_type: .groups.task_type, question,
          options: [.options | to_entries[] | ([65 + .key] | implode) + ". " + .value],
          answer: ([.gold] | flatten[0]), response: (.letter // "")
        })
      }
    )
