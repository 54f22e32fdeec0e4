# The providers that the model picker offers, by LiteLLM's prefix.
# `Provider` in evenhand/models/providers.py explains each key.

builtin:
  title: Built in
  style: template

openai:
  title: OpenAI
  host: api.openai.com
  featured: [gpt-5.5, gpt-5.2]
  bases: [OPENAI_BASE_URL, OPENAI_API_BASE]

anthropic:
  title: Anthropic
  host: api.anthropic.com
  featured: [claude-sonnet-5, claude-opus-4-8, claude-haiku-5-5]
  bases: [ANTHROPIC_API_BASE, ANTHROPIC_BASE_URL]

gemini:
  title: Gemini
  host: generativelanguage.googleapis.com
  featured: [gemini-3.8-flash, gemini-3.1-pro-preview, gemini-2.5-flash-lite]

http:
  title: Your application

manual:
  title: Prompts out, replies in

ollama_chat:
  title: Ollama
  usual_address: http://127.0.0.1:11434
  style: ollama
  queues: true

hosted_vllm:
  title: OpenAI-compatible, such as vLLM
  usual_address: http://127.0.0.1:8000/v1

lm_studio:
  title: LM Studio
  usual_address: http://127.0.0.1:1234/v1
  queues: true

openrouter:
  title: OpenRouter
  host: openrouter.ai
  featured: [qwen/qwen3-32b, openai/gpt-oss-120b, meta-llama/llama-3.3-70b-instruct]
  style: openrouter
  verbatim: true
  bills: true

deepseek:
  title: DeepSeek
  host: api.deepseek.com
  featured: [deepseek-v4-pro]
  style: deepseek
  verbatim: true

mistral:
  title: Mistral
  host: api.mistral.ai
  bases: [MISTRAL_AZURE_API_BASE, MISTRAL_API_BASE]
  verbatim: true

xai:
  title: xAI
  host: api.x.ai
  bills: true
  limits_reasoning: false
  verbatim: true

groq:
  title: Groq
  host: api.groq.com
  verbatim: true

together_ai:
  title: Together
  host: api.together.xyz
  keys: [TOGETHER_API_KEY, TOGETHER_AI_API_KEY, TOGETHERAI_API_KEY]
  verbatim: true

azure:
  title: Azure OpenAI
  keys: [AZURE_API_KEY, AZURE_OPENAI_API_KEY]
  cloud: true

bedrock:
  title: Amazon Bedrock
  keys: [AWS_BEARER_TOKEN_BEDROCK]
  bases: [AWS_BEDROCK_RUNTIME_ENDPOINT]
  cloud: true

vertex_ai:
  title: Google Vertex AI
  keys: [VERTEXAI_CREDENTIALS]
  bases: [VERTEXAI_API_BASE, VERTEX_API_BASE]
  cloud: true
