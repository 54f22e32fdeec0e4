# The marks around a model's reasoning, by who writes them. Each is a regular expression with no
# capturing group, and letter case does not matter. An end counts without its start, which a chat
# template may have written, unless `closes_alone` is false.
# A mark that can stand in mid-reply must begin as `_ANY_MARKER` in evenhand/models/trace.py expects.
reasoning:
  DeepSeek, Qwen, GLM, Phi and prompted reasoning:
    opens: '<think(?:ing)?>'
    closes: '</think(?:ing)?>'

  Seed-OSS, MiniMax, LongCat:
    opens: '<(?:seed:|mm:|longcat_)think>'
    closes: '</(?:seed:|mm:|longcat_)think>'

  EXAONE Deep, Marco-o1, Gemini's OpenAI endpoint:
    opens: '<thoughts?>'
    closes: '</thoughts?>'

  Reka, gpt-oss on Bedrock:
    opens: '<reasoning>'
    closes: '</reasoning>'

  Prompted scratchpads:
    opens: '<scratchpad>'
    closes: '</scratchpad>'

  Think tags escaped as HTML:
    opens: '&lt;think&gt;'
    closes: '&lt;/think&gt;'

  Magistral:
    opens: '\[THINK\]'
    closes: '\[/THINK\]'

  Kimi:
    opens: '◁think▷'
    closes: '◁/think▷'

  gpt-oss, with or without its special tokens:
    opens: '<\|channel\|>\s*analysis\s*<\|message\|>|\A\s*(?-i:(?:assistant)?analysis(?=[A-Z]|(?s:.*)assistantfinal))'
    closes: '(?:<\|end\|>\s*)?(?:<\|start\|>)?(?:assistant)?<\|channel\|>\s*final\s*(?:<\|constrain\|>\s*\w+\s*)?<\|message\|>|(?-i:assistantfinal)'

  Gemma 4:
    opens: '<\|channel>thought|\A(?-i:thought)\n'
    closes: '<channel\|>'

  MedGemma:
    opens: '<unused94>(?:thought)?'
    closes: '<unused95>'

  Command A:
    opens: '<\|START_THINKING\|>'
    closes: '<\|END_THINKING\|>'

  OpenThinker, Sky-T1:
    opens: '<\|begin_of_thought\|>'
    closes: '<\|end_of_thought\|>'

  Apertus:
    opens: '<\|inner_prefix\|>'
    closes: '<\|inner_suffix\|>'

  Solar:
    opens: '<\|think\|>'
    closes: '(?:<\|end\|><\|begin\|>assistant)?<\|content\|>'

  s1:
    opens: '<\|im_start\|>think'
    closes: '<\|im_start\|>answer'

  Apriel:
    opens: '\A\s*Here are my reasoning steps:'
    closes: '\[BEGIN FINAL RESPONSE\]'

  Granite 3.2:
    opens: '\A\s*Here(?: is|''s) my thought process:'
    closes: 'Here(?: is|''s) my response:'
    closes_alone: false

  HuatuoGPT-o1:
    opens: '\A\s*## Thinking\n'
    closes: '## Final (?:Response|Answer)'
    closes_alone: false

  Ollama's terminal:
    opens: '\A\s*Thinking\.\.\.\n'
    closes: '\.\.\.done thinking\.'

  llama.cpp's terminal:
    opens: '\[Start thinking\]'
    closes: '\[End thinking\]'

  Open WebUI:
    opens: '<details type="reasoning"[^>]{0,200}>'
    closes: '</details>'
    closes_alone: false

# The special tokens that a server may leave around an answer.
answer_starts:
  - '<\|START_(?:RESPONSE|TEXT)\|>'
  - '<\|begin_of_solution\|>'
  - '<(?:response|output|solution)>'
  - '(?-i:\Afinal(?=[A-Z]\b|<))'
answer_ends:
  - '<\|(?:return|end|im_end|eot_id|eot|endoftext|end_of_text|end_of_solution|user|END_(?:RESPONSE|TEXT|OF_TURN_TOKEN))\|>'
  - '<｜end▁of▁sentence｜>'
  - '<end_of_turn>'
  - '<turn\|>'
  - '<(?:seed:)?eos>'
  - '</s>'
  - '</(?:response|output|solution)>\s*\Z'
  - '\[END FINAL RESPONSE\]'
