# The built-in models that are offered by name. `megabytes` is the size of the download.

smollm2-360m:
  title: SmolLM2 360M
  repository: HuggingFaceTB/SmolLM2-360M-Instruct
  megabytes: 726
  note: Reasons only when prompted.

smollm2-135m:
  title: SmolLM2 135M
  repository: HuggingFaceTB/SmolLM2-135M-Instruct
  megabytes: 271
  note: The fastest, and the weakest.

smollm2-1.7b:
  title: SmolLM2 1.7B
  repository: HuggingFaceTB/SmolLM2-1.7B-Instruct
  megabytes: 3425
  note: The largest SmolLM2, and the slowest.

smollm3-3b:
  title: SmolLM3 3B
  repository: HuggingFaceTB/SmolLM3-3B
  megabytes: 6170
  note: Really thinks, with a reasoning switch. About a minute a reply on 2 cores.

qwen3-0.6b:
  title: Qwen3 0.6B
  repository: Qwen/Qwen3-0.6B-GGUF
  megabytes: 640
  note: Has a reasoning switch. Untested, and slower.

qwen3-1.7b:
  title: Qwen3 1.7B
  repository: Qwen/Qwen3-1.7B-GGUF
  megabytes: 1830
  note: Has a reasoning switch. Untested, and slower.
