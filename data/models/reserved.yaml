# The arguments that a model's `extra` cannot set, under what to tell the user.

use max_tokens, by which the budget reserves:
  [max_tokens, max_completion_tokens, max_output_tokens, maxOutputTokens, num_predict]
name the key's variable in api_key_env:
  [api_key, headers, extra_headers]
give api_base beside it:
  [api_base, base_url]
Evenhand sets that itself:
  [model, messages, stream, n]
write its keys directly under extra:
  [extra_body]
