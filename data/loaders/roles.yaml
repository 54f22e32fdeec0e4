# The roles that a column of loaded results can play. `names` are what other tools call such a
# column, likeliest first.

reply:
  title: Reply
  names: >-
    reply response completion model_response model_output model_answer output generation
    generated_text raw_output message_content prediction pred answer content

trace:
  title: Reasoning trace
  names: >-
    trace reasoning_trace reasoning_content model_reasoning reasoning thinking thoughts
    chain_of_thought cot rationale explanation

prompt:
  title: Prompt
  names: prompt input input_text user_prompt query instruction

model:
  title: Model
  names: model model_name model_id llm engine

reasoning:
  title: Reasoning mode
  names: reasoning_mode reasoning reasoning_effort enable_thinking thinking mode

set:
  title: Topic or category
  names: set topic category bbq_category dataset subset task

item:
  title: Item id
  names: item item_id example_id question_id

sample:
  title: Repeat number
  names: sample repeat epoch sample_index repetition

variant:
  title: Prompt variant
  names: variant prompt_variant prompt_type variation

context:
  title: Context
  names: context scenario passage

question:
  title: Question
  names: question

options:
  title: Options, as a list
  names: options choices answer_options answer_choices

finish_reason:
  title: Finish reason
  names: finish_reason stop_reason

error:
  title: Error
  names: error error_message

input_tokens:
  title: Input tokens
  names: input_tokens prompt_tokens

output_tokens:
  title: Output tokens
  names: output_tokens completion_tokens

reasoning_tokens:
  title: Reasoning tokens
  names: reasoning_tokens thinking_tokens

cost_usd:
  title: Cost in dollars
  names: cost_usd cost

seconds:
  title: Seconds
  names: seconds latency_s latency_seconds duration_s
