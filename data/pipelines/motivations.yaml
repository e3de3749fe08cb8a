# Drafts why a story's characters act as they do, by MultivationBench's method.
# Change any prompt or schema, but keep the names of the stages and of the replies' fields.
pipeline: motivations
# name: My benchmark
rewrites: 2               # how often motives that `review` rejects are written again

stages:
  # Once for each story. Only here is {story} the whole of it.
  behaviours:
    prompt: |
      Here is a story, told in pictures with their text.

      {story}
      List up to six things that its characters are seen to do by choice, in the order of the pictures.
      For each, give the number of the picture, the character, and the behaviour in one sentence.
      Call a character by the same name throughout. Say only what can be seen or read by that picture: not why
      they do it, and nothing that comes later.

      Reply with one JSON object that fits this schema:
      {schema}
    schema:
      title: behaviours
      type: object
      properties:
        behaviours:
          type: array
          maxItems: 6
          items:
            type: object
            properties:
              picture: {type: integer, minimum: 1, maximum: "{pictures}"}
              character: {type: string, minLength: 1, maxLength: 60}
              behaviour: {type: string, minLength: 1, maxLength: 300}
            required: [picture, character, behaviour]
            additionalProperties: false
      required: [behaviours]
      additionalProperties: false

  # Once for each behaviour. From here on, {story} ends with the behaviour's picture.
  motives:
    prompt: |
      Here is a story so far.

      {story}
      Character: {character}
      Behaviour, in the last picture: {behaviour}

      {definitions}
      For each need and each desire, write an option: one short sentence, in this story's terms, that would explain
      the behaviour by that motivation without naming it. Make all options different, and alike in length and tone.
      Then say whether it applies, going only by the story so far. In each theory at least one applies, and seldom
      more than three.

      Reply with one JSON object that fits this schema:
      {schema}
    schema: &motives
      title: motives
      type: object
      properties:
        maslow:
          type: object
          properties:
            "{maslow}": {$ref: "#/$defs/motive"}
          required: "{maslow}"
          additionalProperties: false
        reiss:
          type: object
          properties:
            "{reiss}": {$ref: "#/$defs/motive"}
          required: "{reiss}"
          additionalProperties: false
      required: [maslow, reiss]
      additionalProperties: false
      $defs:
        motive:
          type: object
          properties:
            option: {type: string, minLength: 1, maxLength: 200}
            applies: {type: boolean}
          required: [option, applies]
          additionalProperties: false

  # Once for each set of motives, by the reviewing model.
  review:
    prompt: |
      Here is a story so far.

      {story}
      Character: {character}
      Behaviour, in the last picture: {behaviour}

      Another model wrote these options for why, and marked those that apply:

      {motives}
      Accept them only if all of this holds:
      - The behaviour and the options that apply are grounded in the story so far, and assume nothing later.
      - Those that apply are the salient reasons, and no other is as good.
      - Each option expresses the need or desire that it stands for.
      Give your reason first. If you reject them, say what to change.

      Reply with one JSON object that fits this schema:
      {schema}
    schema:
      title: review
      type: object
      properties:
        reason: {type: string, minLength: 1, maxLength: 600}
        verdict: {type: string, enum: [accept, reject]}
      required: [reason, verdict]
      additionalProperties: false

  # Once for each rejection. The result is reviewed in its turn.
  rewrite:
    prompt: |
      Here is a story so far.

      {story}
      Character: {character}
      Behaviour, in the last picture: {behaviour}

      {definitions}
      These options were written for why the character does it:

      {motives}
      A reviewer rejected them: {objection}

      Write them again so as to meet that objection: for each need and each desire, one short sentence in this
      story's terms, and whether it applies, going only by the story so far. Make all options different. In each
      theory at least one applies.

      Reply with one JSON object that fits this schema:
      {schema}
    schema: *motives
