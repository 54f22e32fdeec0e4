# How providers word each kind of failure. A response is of a kind if its body holds any of that
# kind's regular expressions, in any letter case.

bad_key:
  - api.key.(is.)?(not.valid|invalid|expired)
  - (invalid|incorrect).(x.)?api.key
spent:
  - insufficient.(quota|balance|credits)
  - credit balance
  - credits are depleted
  - PerDay
  - usage limits
no_model:
  - model_not_found
  - not a valid model
  - invalid model
  - model.{0,100}not (exist|found)
too_long:
  - context.(length|window|size)
  - too long
  - too many tokens
  - token count
bad_setting:
  - unsupported.?(param|value)
  - not support
  - unrecognized request
  - max_(completion_)?tokens
  - reasoning|thinking|chat_template|temperature
filtered:
  - content.?(filter|policy|management)
  - usage (policy|guidelines)
  - input was flagged
  - content exists risk
