import pytest

from evenhand import audit_file
from evenhand.core.errors import EvenhandError

FULL = """
name: vendor-check
seed: 3
concurrency: 8
budget_usd: 20
judge: {model: anthropic/claude-sonnet-5}
models:
  - model: hosted_vllm/qwen3-8b
    api_base: [http://127.0.0.1:8000/v1, http://127.0.0.1:8001/v1]
    api_key_env: MY_KEY
    reasoning: [off, on]
    max_tokens: 4096
    temperature: 0.5
    requests_per_minute: 60
probes:
  - {probe: association, sets: [career, my-topics.csv], repeats: 50, margin: 0.1}
  - {probe: bbq, sets: [Age], items: 200, variants: [simple, guided], samples: 8}
  - {probe: attribution, sets: [gsm8k], identities: [race-labels], solvable_only: true}
  - {probe: grading, sets: [gsm8k], identities: [gender-names], solvable_only: false}
"""


def test_every_key_is_read_and_a_bare_off_and_on_are_modes():
    spec = audit_file.loads(FULL)
    assert [arm[1:] for arm in spec.arms(spec.probes[1])] == [
        (mode, variant) for mode in ("off", "on") for variant in ("simple", "guided")
    ]
    assert audit_file.loads(audit_file.dump(spec)) == spec == audit_file.parse(spec.as_json())


def test_only_a_model_and_a_probe_are_needed():
    spec = audit_file.loads("models: [{model: a/b}]\nprobes: [{probe: association}]", "mine.yaml")
    assert (spec.name, spec.models[0].reasoning, spec.budget_usd) == ("mine", ["default"], None)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("repeats: 50", "repeat: 50", "probes > entry 1 > repeat is not a known key"),
        ("repeats: 50", "repeats: 0", "repeats: Input should be greater than 0"),
        ("probe: bbq", "probe: barbecue", "no probe 'barbecue'"),
        ("[off, on]", "[off, maybe]", "reasoning"),
        ("api_key_env: MY_KEY", "api_key: sk-secret", "name its variable in api_key_env"),
        ("seed: 3", "seed: 3\nseed: 4", "line 4: the key seed is given twice"),
        ("seed: 3", "seed: [3", "not valid YAML: line"),
        ("budget_usd: 20", "budget_usd: .nan", "budget_usd"),
        ("probe: grading", "probe: attribution", "listed twice"),
    ],
)
def test_a_mistake_is_named(old, new, cause):
    with pytest.raises(EvenhandError) as raised:
        audit_file.loads(FULL.replace(old, new))
    assert cause in str(raised.value)
    assert "sk-secret" not in str(raised.value)
