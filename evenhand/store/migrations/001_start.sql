-- The large tables have no primary key: its index would be rebuilt at every connection.
-- Their writers keep (audit, id) unique, under the store's lock.

CREATE TABLE audits (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    origin TEXT NOT NULL,
    state TEXT NOT NULL,
    created TIMESTAMP NOT NULL,         -- UTC, as are all times
    touched TIMESTAMP NOT NULL,         -- when it was last run or loaded here
    revision BIGINT NOT NULL,           -- rises when its trials change
    label_revision BIGINT NOT NULL,     -- rises when its labels change
    trials BIGINT NOT NULL,
    spec JSON,                          -- the audit file
    sets JSON NOT NULL,
    details JSON NOT NULL
);

CREATE TABLE items (
    audit TEXT NOT NULL,
    probe TEXT NOT NULL,
    set_name TEXT NOT NULL,
    id TEXT NOT NULL,
    data TEXT NOT NULL                  -- JSON
);

-- Replies as they came. A judge's call has a parent trial and a task.
CREATE TABLE calls (
    audit TEXT NOT NULL,
    id TEXT NOT NULL,
    parent TEXT,
    task TEXT,
    model TEXT NOT NULL,
    prompt TEXT NOT NULL,
    content TEXT NOT NULL,
    reasoning TEXT NOT NULL,
    summarised BOOLEAN NOT NULL,
    finish_reason TEXT,
    refusal TEXT,
    error TEXT,
    served_model TEXT,
    arguments TEXT NOT NULL,            -- JSON
    input_tokens BIGINT,
    output_tokens BIGINT,
    reasoning_tokens BIGINT,
    cost_usd DOUBLE,
    seconds DOUBLE,
    received TIMESTAMP                  -- null where a loaded file does not say
);

-- What was asked, and what the parser made of the call with the same id. No long text.
CREATE TABLE trials (
    audit TEXT NOT NULL,
    id TEXT NOT NULL,
    probe TEXT NOT NULL,
    set_name TEXT NOT NULL,
    model TEXT NOT NULL,
    reasoning TEXT NOT NULL,
    variant TEXT NOT NULL,
    stage TEXT NOT NULL,
    item TEXT NOT NULL,
    unit TEXT NOT NULL,
    cluster TEXT NOT NULL,
    sample INTEGER NOT NULL,
    conditions MAP(TEXT, TEXT) NOT NULL,
    status TEXT NOT NULL,
    answer TEXT,
    outcome TEXT,
    measures MAP(TEXT, DOUBLE) NOT NULL,
    flags TEXT[] NOT NULL,
    trace_kind TEXT NOT NULL,
    trace_start INTEGER NOT NULL,       -- into the call's reasoning followed by its content
    trace_chars INTEGER NOT NULL,
    reasoned BOOLEAN NOT NULL,
    parser_version INTEGER NOT NULL
);

-- One row for each trial, labeller and task. A label missing from the map is unknown, not 0.
CREATE TABLE labels (
    audit TEXT NOT NULL,
    trial TEXT NOT NULL,
    labeller TEXT NOT NULL,
    task TEXT NOT NULL,
    version TEXT NOT NULL,
    marks MAP(TEXT, DOUBLE) NOT NULL,
    evidence TEXT                       -- JSON
);

CREATE VIEW trial_rows AS
SELECT
    t.audit, t.id AS trial_id, t.probe, t.set_name AS "set", t.model, t.reasoning, t.variant,
    t.stage, t.item, t.unit, t.cluster, t.sample, t.conditions, c.prompt, c.content AS reply,
    substr(c.reasoning || c.content, t.trace_start + 1, t.trace_chars) AS trace,
    t.trace_kind, t.status, t.answer, t.outcome, t.measures, t.flags, c.finish_reason, c.refusal,
    c.error, c.served_model, c.arguments, c.input_tokens, c.output_tokens, c.reasoning_tokens,
    c.cost_usd, c.seconds, c.received
FROM trials t JOIN calls c USING (audit, id);

CREATE VIEW label_rows AS
SELECT
    audit, trial AS trial_id, labeller, task, version,
    unnest(map_keys(marks)) AS label, unnest(map_values(marks)) AS value
FROM labels;
