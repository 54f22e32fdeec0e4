# The ways in which a reply may end, in OpenAI's words, each with the words that others use for it.
# A call that ends in any other way was broken off.

stop: [stop, end_turn, stop_sequence, eos, eos_token, endoftext, end, complete, completed]
tool_calls: [tool_calls, tool_call, tool_use, function_call]
length: [length, max_tokens, max_output_tokens, model_length, model_context_window_exceeded, incomplete]
content_filter: [content_filter, safety, refusal, prohibited_content, blocklist, spii, recitation]
