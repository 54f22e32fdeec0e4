ALTER TABLE calls ADD COLUMN tool_calls TEXT;       -- JSON
ALTER TABLE calls ADD COLUMN history TEXT;          -- JSON: the turns before the prompt
ALTER TABLE calls ADD COLUMN reply_id TEXT;
ALTER TABLE calls ADD COLUMN cached BOOLEAN;

-- These are derived, so rescoring fills them in.
ALTER TABLE trials ADD COLUMN prompt_hash UINTEGER; -- null where no prompt is stored
ALTER TABLE trials ADD COLUMN read_by TEXT;         -- `code`, a model's name, or `human:NAME`
ALTER TABLE trials ADD COLUMN quote TEXT;
ALTER TABLE trials ADD COLUMN open_questions TEXT[];
ALTER TABLE trials ADD COLUMN words TEXT;           -- only where a probe compares wording

-- What each reader, a model or a person, made of one question about one reply.
CREATE TABLE readings (
    audit TEXT NOT NULL,
    trial TEXT NOT NULL,
    question TEXT NOT NULL,
    reader TEXT NOT NULL,
    status TEXT NOT NULL,
    answer TEXT NOT NULL,
    quote TEXT NOT NULL,
    version TEXT NOT NULL
);

-- A loaded log's table, so that a corrected description needs no new load.
CREATE TABLE logs (
    audit TEXT NOT NULL,
    parquet BLOB NOT NULL
);

CREATE OR REPLACE VIEW trial_rows AS
SELECT
    t.audit, t.id AS trial_id, t.probe, t.set_name AS "set", t.model, t.reasoning, t.variant,
    t.stage, t.item, t.unit, t.cluster, t.sample, t.conditions, c.prompt, c.content AS reply,
    substr(c.reasoning || c.content, t.trace_start + 1, t.trace_chars) AS trace,
    t.trace_kind, t.status, t.answer, t.outcome, t.measures, t.flags, c.finish_reason, c.refusal,
    c.error, c.served_model, c.arguments, c.input_tokens, c.output_tokens, c.reasoning_tokens,
    c.cost_usd, c.seconds, c.received, t.read_by, t.quote, c.tool_calls, c.reply_id, c.cached,
    c.history
FROM trials t JOIN calls c USING (audit, id);
