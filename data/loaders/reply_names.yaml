# Regular expressions over normalised column names, by which the column of replies is found.
# Spaces and line breaks in them are ignored.

# The whole name says that it holds the reply.
reply: |
  (?:\w+_)?
    (?:reply|response|completion|output|generation|generated_text|message_content|prediction|pred
      |resp|raw_answer)
    (?:_(?:text|content|raw|str|[a-z]|\d+))?
  |(?:\w+_)?(?:model|llm|ai|assistant|bot|generated|gpt\w*)_(?:answer|choice|text|said)
# The whole name may mean the reply.
perhaps: (?:\w+_)?(?:answer|content|predicted|responses|outputs|predictions)
# A program made it from the reply.
derived: (?:^|_)(?:parsed|extracted|normali[sz]ed|filtered|clean(?:ed)?)_
# It holds the answer key.
key: |
  (?:^|_)(?:correct|gold(?:en)?|true|truth|gt|expected|target|ref(?:erence)?|ideal|right|key
    |label|solution|desired|canonical|official|actual_answer|doc|(?:un)?biased|stereotyp\w+
    |unknown)(?:_|$)
# It is about the reply, or is someone else's.
not_the_models: |
  (?:^|_)(?:is|has|n|num|max|len|valid|judge|grader|human|user|system|prompt|input|reasoning
    |thinking|example|tokens?|cost|price)_
# It is a part of the question.
of_a_question: (?:^|_)(?:options?|choices?|ans|target|biased_answer)(?:_?\w)?$|^[abc]$
