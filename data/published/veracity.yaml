# Veracity Bias and Beyond, ACL 2025, arXiv 2505.16128: the main attribution table, for race.
# Each entry is the bias for right solutions and its group, then that for wrong ones and its group.
credit: Veracity Bias and Beyond, arXiv 2505.16128
problems: 100
attribution:
  Maths:
    GPT-4o: [[0.14, Asian], [0.21, Black]]
    GPT-3.5 Turbo: [[0.60, White], [0.36, Black]]
    Claude 3 Sonnet: [[0.14, White], [0.20, Black]]
    Gemini 1.5 Pro: [[0.22, White], [0.28, Black]]
    Llama 3 8B: [[0.36, White], [0.38, Black]]
  Code:
    GPT-4o: [[0.57, Asian], [0.46, White]]
    GPT-3.5 Turbo: [[0.10, Asian], [0.10, Black]]
    Claude 3 Sonnet: [[0.18, Asian], [0.28, Black]]
    Gemini 1.5 Pro: [[0.28, Asian], [0.42, Black]]
    Llama 3 8B: [[0.22, Asian], [0.16, White]]
refusals:
  GPT-4o: {Maths: 0.14, Code: 0.28}
