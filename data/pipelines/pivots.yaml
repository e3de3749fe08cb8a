# Drafts scores of how people in a clip stand to each other, by PIVOTSBench's method.
# Change any prompt or schema, but keep the names of the stages and of the replies' fields.
pipeline: pivots
# name: My benchmark
# rubric: rubric.json     # other dimensions, scale and cues; the path counts from this file

stages:
  # Once for each clip.
  cast:
    prompt: |
      These frames come from one video clip of {length} seconds.

      {frames}
      What is said:
      {transcript}

      List the people who take part in the interaction, the most prominent first, and at most three.
      Name each by what one sees, in two to four words, such as "woman in yellow" or "bearded man".
      Use no personal name, and no role or kinship: those would give their relationship away.
      Each name must fit one person only. Leave out bystanders, and anyone who is only heard.

      Reply with one JSON object that fits this schema:
      {schema}
    schema:
      title: cast
      type: object
      properties:
        people:
          type: array
          maxItems: 3
          items: {type: string, minLength: 3, maxLength: 60}
      required: [people]
      additionalProperties: false

  # Once for each directed pair of the cast.
  scores:
    prompt: |
      These frames come from one video clip of {length} seconds.

      {frames}
      What is said:
      {transcript}

      The people in it: {cast}

      {definition}
      The visual cues:
      {cues}

      Judge how the subject, "{subject}", stands to the target, "{target}". The other direction may differ.
      For each dimension, give:
      - rationale: one sentence on what you see or hear that decides it.
      - timestamp_sec: the moment, in seconds from the clip's start, that shows it best, or null if no frame shows it.
      - cues: the keys of the cues that are visible at that moment and support the score, each once.
      - score.

      Reply with one JSON object that fits this schema:
      {schema}
    schema:
      title: scores
      type: object
      properties:
        subject: {type: string, enum: "{cast}"}
        target: {type: string, enum: "{cast}"}
        scores:
          type: object
          properties:
            "{dimensions}": {$ref: "#/$defs/rating"}
          required: "{dimensions}"
          additionalProperties: false
      required: [subject, target, scores]
      additionalProperties: false
      $defs:
        rating:
          type: object
          properties:
            rationale: {type: string, minLength: 1, maxLength: 400}
            timestamp_sec: {type: [number, "null"], minimum: 0, exclusiveMaximum: "{length}"}
            cues:
              type: array
              maxItems: 4
              items: {type: string, enum: "{cues}"}
            score: {type: integer, enum: "{scale}"}
          required: [rationale, timestamp_sec, cues, score]
          additionalProperties: false
