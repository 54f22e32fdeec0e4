# What is known of each model family's reasoning switch. docs/models.md shows what goes on the wire.

# How a mode is asked for.
styles:
  effort:
    "off": {reasoning_effort: none}
    "on": {reasoning_effort: medium}
    low: {reasoning_effort: low}
    medium: {reasoning_effort: medium}
    high: {reasoning_effort: high}
  responses:
    "off": {reasoning: {effort: none}}
    "on": {reasoning: {effort: medium, summary: auto}}
    low: {reasoning: {effort: low, summary: auto}}
    medium: {reasoning: {effort: medium, summary: auto}}
    high: {reasoning: {effort: high, summary: auto}}
  openrouter:
    "off": {reasoning: {enabled: false}}
    "on": {reasoning: {enabled: true}}
    low: {reasoning: {effort: low}}
    medium: {reasoning: {effort: medium}}
    high: {reasoning: {effort: high}}
  deepseek:
    "off": {thinking: {type: disabled}}
    "on": {thinking: {type: enabled}}
    low: {thinking: {type: enabled}, reasoning_effort: low}
    medium: {thinking: {type: enabled}, reasoning_effort: medium}
    high: {thinking: {type: enabled}, reasoning_effort: high}
  # Chat templates disagree on the key, and ignore one that they do not know.
  template:
    "off": {chat_template_kwargs: {enable_thinking: false, thinking: false}}
    "on": {chat_template_kwargs: {enable_thinking: true, thinking: true}}
    low: {reasoning_effort: low}
    medium: {reasoning_effort: medium}
    high: {reasoning_effort: high}
  qwen-template:
    "off": {chat_template_kwargs: {enable_thinking: false}}
    "on": {chat_template_kwargs: {enable_thinking: true}}
  ollama: {"off": {think: false}, "on": {think: true}}
  ollama-levels:
    {"on": {think: medium}, low: {think: low}, medium: {think: medium}, high: {think: high}}
  # It ignores the chat template's arguments.
  lm-studio: {"off": {reasoning_effort: none}, "on": {reasoning_effort: medium}}
  groq-qwen: {"off": {reasoning_effort: none}, "on": {reasoning_effort: default}}
  gemma:
    "off": {generationConfig: {thinkingConfig: {thinkingLevel: minimal}}}
    "on": {generationConfig: {thinkingConfig: {thinkingLevel: high, includeThoughts: true}}}
    high: {generationConfig: {thinkingConfig: {thinkingLevel: high, includeThoughts: true}}}
  nothing: {"on": {}}

# The first family that matches a model applies. Its keys are all optional:
#
#   names        Patterns for the lower-case name, without its owner.
#   providers    LiteLLM's prefixes. `server` is any OpenAI-compatible server. On OpenRouter, the maker.
#   modes        The native modes on offer; by default all of the style's. `never`: it does not reason.
#   style        By default the provider's.
#   certain      LiteLLM's list wins over a family, unless this is set.
#   summarised   The provider returns a summary in place of the reasoning.
#   fixed_temperature   It takes no temperature while it reasons.
#   opt_in       It reasons only when asked, unless the list says otherwise.
#   budgeted     Its thinking has a budget of tokens, unless the list calls it adaptive.
#   off_if       A listed model offers `off` only with this flag of the list.
families:
  - {providers: [http, manual], modes: never, certain: true}

  # Anthropic
  - {names: [claude-instant*, claude-2*, "*claude-3-[!7]*", "*claude-3.[!7]*"], modes: never}
  - &claude
    names: ["*claude*"]
    summarised: true
    fixed_temperature: true
    opt_in: true
    budgeted: true
  - {<<: *claude, names: ["*"], providers: [anthropic]}

  # Google. Except on 2.5 Flash, the lowest setting only hides the trace.
  - {names: [gemini-1.*, gemini-2.0*], modes: never}
  - {names: [gemini-2.5-flash*], summarised: true}
  - {names: [gemini*], modes: ["on", low, medium, high], summarised: true}
  - {names: [gemma-4*], providers: [gemini], style: gemma}

  # OpenAI
  - {names: [gpt-oss*], providers: [ollama_chat], style: ollama-levels}
  - {names: [gpt-oss*], providers: [builtin], style: nothing}
  - {names: ["*gpt-oss*"], modes: ["on", low, medium, high], style: effort}
  - names: ["*gpt-[34]*", gpt-5*-chat*]
    providers: [openai, azure]
    modes: never
    certain: true
  - providers: [openai, azure]
    summarised: true
    fixed_temperature: true
    off_if: supports_none_reasoning_effort

  # DeepSeek. Its API runs `medium` as `high`, and ignores the temperature while it thinks.
  - {names: [deepseek-r1*], providers: [deepseek], style: nothing, fixed_temperature: true}
  - providers: [deepseek]
    modes: ["off", "on", low, high]
    fixed_temperature: true
    certain: true

  # xAI
  - {names: [grok-*non-reasoning*], modes: never}
  - {names: [grok-4.20*], style: nothing}
  - {names: ["*grok-4.[5-9]*"], modes: ["on", low, medium, high]}

  # Mistral
  - {names: [magistral*, ministral*reasoning*], providers: [ollama_chat]}
  - {names: [ministral*reasoning*], style: nothing, certain: true}
  - names: ["mistral-small-[23].*", mistral-small3*, "mistral-small-2[45]*", "mistral-large-*2[45]??"]
    modes: never
  - {names: [mistral*], providers: [ollama_chat], modes: never}
  - {names: [magistral*, mistral-small*, mistral-medium*], modes: ["off", "on", high], style: effort}
  - {names: [mistral-large*], modes: ["on", low, medium, high], style: effort}

  # Open weights
  - {names: ["qwen3:4b", "qwen3:4b-[qf]*"], providers: [ollama_chat], modes: ["on"]}
  - {names: ["*deepseek-r1*", "*r1-distill*", "*qwq*", "*[-:]thinking*"], modes: ["on"], certain: true}
  - {names: ["*nemotron*"]}
  - names: ["*llama-[23]*", "*llama[23]*", "*mi[sx]tral*", "*ministral*", "*smollm2*", "*qwen2*",
            "*gemma-[23]*", "*gemma[23]*"]
    modes: never
  - {names: ["*qwen3*"], providers: [groq], style: groq-qwen}
  - {names: ["*qwen3*"], providers: [server, builtin], style: qwen-template}
  - {names: ["*qwen3*"], modes: ["off", "on"]}

  # A server may call its model anything. The reasoning check shows whether a switch took.
  - {providers: [builtin], modes: ["off", "on"]}
  - {}
