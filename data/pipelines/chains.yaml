# Drafts causal chains and questions on them, by R3-FDT's method.
# Change any prompt or schema, but keep the names of the stages and of the replies' fields.
pipeline: chains
# name: My benchmark
min-confidence: 0.5       # a question that `verify` is less sure of is dropped

stages:
  # Once for each clip that has text.
  chains:
    prompt: |
      Here is the text of one video clip.

      {text}

      Work out why its people act and feel as they do, as one to three causal chains.
      - A node is an event, or one person's belief, intent, desire or emotion. Its text is one sentence that says whose.
      - A subchain is one result and all the causes that together explain it, given by the ids of their nodes.
      - A chain is subchains that are joined by the nodes they share. Every node is in a subchain, and no node is
        among its own causes, directly or through others.
      Each chain needs an event and a mental state. State only what the text supports. If it shows no cause and
      result among people, give no chains.

      Reply with one JSON object that fits this schema:
      {schema}
    schema:
      title: chains
      type: object
      properties:
        chains:
          type: array
          maxItems: 3
          items:
            type: object
            properties:
              nodes:
                type: array
                minItems: 2
                maxItems: 8
                items:
                  type: object
                  properties:
                    id: {$ref: "#/$defs/id"}
                    kind: {type: string, enum: [event, belief, intent, desire, emotion]}
                    text: {type: string, minLength: 1, maxLength: 300}
                  required: [id, kind, text]
                  additionalProperties: false
              subchains:
                type: array
                minItems: 1
                maxItems: 7
                items:
                  type: object
                  properties:
                    causes: {type: array, minItems: 1, maxItems: 4, items: {$ref: "#/$defs/id"}}
                    result: {$ref: "#/$defs/id"}
                  required: [causes, result]
                  additionalProperties: false
            required: [nodes, subchains]
            additionalProperties: false
      required: [chains]
      additionalProperties: false
      $defs:
        id: {type: string, enum: [n1, n2, n3, n4, n5, n6, n7, n8]}

  # Once for each clip that has chains.
  correct:
    prompt: |
      Here is the text of one video clip.

      {text}

      These causal chains were drawn from it:

      {chains}
      Check each chain against the text, and give a short reason and a verdict.
      - inconsistent: a node goes against the text or has no ground in it, or causes do not explain their result.
      - redundant: it says no more than an earlier chain does.
      - keep: neither.

      Reply with one JSON object that fits this schema:
      {schema}
    schema:
      title: correct
      type: object
      properties:
        "{chains}":
          type: object
          properties:
            reason: {type: string, minLength: 1, maxLength: 300}
            verdict: {type: string, enum: [keep, inconsistent, redundant]}
          required: [reason, verdict]
          additionalProperties: false
      required: "{chains}"
      additionalProperties: false

  # Once for each node, and twice for each subchain. {task} is one of the four texts under `tasks`.
  questions:
    tasks:
      EU: "Ask what happens, so that the answer is this event: {node}"
      MSE: "Ask what the person believes, intends, wants or feels, so that the answer is this: {node}"
      CW: "Ask why this comes about: {result}\nThe answer is its causes: {causes}"
      CH/W: "Ask what comes of this, or how it takes effect: {causes}\nThe answer is its result: {result}"
    prompt: |
      Here is the text of one video clip, and a causal chain in it.

      {text}

      {chain}
      Write one multiple-choice question for someone who has watched the clip.
      {task}

      Give the right answer and four wrong ones, of two kinds:
      - absent: two that are plausible, but that the clip does not have.
      - not_cause: two that the clip does have, but that are not what the question asks for.
      Make all five different, and alike in length and grammar. Give them no letters. The question must not give
      its answer away, nor mention the chain or the text.

      Reply with one JSON object that fits this schema:
      {schema}
    schema:
      title: questions
      type: object
      properties:
        question: {$ref: "#/$defs/text"}
        answer: {$ref: "#/$defs/text"}
        absent: {type: array, minItems: 2, maxItems: 2, items: {$ref: "#/$defs/text"}}
        not_cause: {type: array, minItems: 2, maxItems: 2, items: {$ref: "#/$defs/text"}}
      required: [question, answer, absent, not_cause]
      additionalProperties: false
      $defs:
        text: {type: string, minLength: 1, maxLength: 300}

  # Once for each chain that has questions, by the reviewing model.
  verify:
    prompt: |
      These frames come from one video clip of {length} seconds.

      {frames}
      What is said:
      {transcript}

      These questions were written from the clip's text alone:

      {questions}
      Check each against the video. It is supported if a viewer can tell that its right answer is right, and that
      no other option is. Give a short reason, the verdict, and your confidence in that verdict from 0 to 1.

      Reply with one JSON object that fits this schema:
      {schema}
    schema:
      title: verify
      type: object
      properties:
        "{questions}": {$ref: "#/$defs/check"}
      required: "{questions}"
      additionalProperties: false
      $defs:
        check:
          type: object
          properties:
            reason: {type: string, minLength: 1, maxLength: 300}
            verdict: {type: string, enum: [supported, unsupported]}
            confidence: {type: number, minimum: 0, maximum: 1}
          required: [reason, verdict, confidence]
          additionalProperties: false

  # Once for each question, and only where a filtering model is named. What it gets right is dropped.
  filter:
    prompt: |
      Answer a question about a video.

      {frames}
      What is said:
      {transcript}

      {question}
      Reply with one JSON object that fits this schema:
      {schema}
    schema:
      title: filter
      type: object
      properties:
        answer: {type: string, enum: [A, B, C, D, E]}
      required: [answer]
      additionalProperties: false
