-- +goose Up

-- Most audit records say that a customer has sent a transfer, and commit with the transaction that pays it. That transaction
-- carries the record, which then needs no row and no index entries of its own. Both are sealed, and neither ever changes.
ALTER TABLE ledger_transactions
    ADD audit_hash        bytea, -- the record's integrity_hash; NULL if it carries none
    ADD audit_actor       bytea, -- its actor_token
    ADD audit_correlation text,
    ADD audit_session     text, -- without its prefix; NULL unless the details have just a session and limits
    ADD audit_details     json, -- only the limits, if there is an audit_session
    ADD CONSTRAINT record_is_whole CHECK (audit_hash IS NULL OR num_nulls(transfer_id, audit_actor, audit_correlation, audit_details) = 0) NOT VALID;

REVOKE SELECT ON ledger_transactions FROM wonjang_reader;
GRANT SELECT (id, transfer_id, effective_at, written_by, reverses, kind, currency, period) ON ledger_transactions TO wonjang_reader;

-- Hashes and seals cover what this gives, byte for byte, so that may never change. The condition is outside
-- the union, where it leaves the planner free to use each table's indexes for a join or an order.
CREATE OR REPLACE VIEW audit_events AS
SELECT object_id, id, occurred_at, written_by, actor_type, actor_token, action, object_type,
       decision, reason_code, correlation_id, details, integrity_hash, period
FROM (SELECT object_id, id, occurred_at, written_by, actor_type, actor_token, action, object_type,
             decision, reason_code, correlation_id, details, integrity_hash, period, true AS is_record
      FROM audit_records
      UNION ALL
      SELECT transfer_id, id, effective_at, written_by, 'customer'::text, audit_actor, 'transfer.send'::text, 'trf'::text,
             'allowed'::text, ''::text, audit_correlation,
             CASE WHEN audit_session IS NULL THEN audit_details
                  ELSE ('{"session_id":' || to_json('ses_' || audit_session)::text || ',"limits":' || audit_details::text || '}')::json END,
             audit_hash, period, audit_hash IS NOT NULL
      FROM ledger_transactions) both_tables
WHERE is_record;

ALTER VIEW audit_events ALTER written_by SET DEFAULT cached_commit_number();
ALTER VIEW audit_events ALTER period SET DEFAULT open_period();
CREATE RULE has_a_row_of_its_own AS ON INSERT TO audit_events DO INSTEAD INSERT INTO audit_records VALUES (NEW.*);

-- The lower bound keeps this from searching the transactions for one that carries a record.
CREATE OR REPLACE VIEW ledger_mark AS
SELECT epoch, server_run() AS server, coalesce(written_by, '0') AS written_by, coalesce(record, '') AS record
FROM ledger_state LEFT JOIN (
    SELECT * FROM commit_records
    WHERE period >= open_period() - 1 AND written_by >= (SELECT coalesce(max(written_by), '0') FROM audit_records WHERE period >= open_period() - 1)
    ORDER BY written_by DESC LIMIT 1) newest ON true
WHERE only_row;
