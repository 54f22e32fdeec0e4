-- Hashes of the replies, readings and labels of audit $1. The rules' labels vary, and are left out.
SELECT sum(hash(id, content, error)) FROM calls WHERE audit = $1
UNION ALL
SELECT sum(hash(trial, reader, status, answer)) FROM readings WHERE audit = $1
UNION ALL
SELECT sum(hash(trial, labeller, task, marks)) FROM labels WHERE audit = $1 AND labeller <> 'rules'
