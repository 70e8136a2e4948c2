-- +goose Up

CREATE TABLE audit_events (
    object_id      uuid NOT NULL,
    id             uuid NOT NULL,
    occurred_at    timestamptz NOT NULL,
    written_by     xid8 NOT NULL DEFAULT pg_current_xact_id(),
    actor_type     text NOT NULL,
    actor_token    bytea NOT NULL, -- a keyed hash of the actor's id
    action         text NOT NULL,
    object_type    text NOT NULL,
    decision       text NOT NULL,
    reason_code    text NOT NULL,
    correlation_id text NOT NULL,
    details        json NOT NULL,  -- json, not jsonb: the hash covers these very bytes
    integrity_hash bytea NOT NULL, -- HMAC-SHA-256 of the other columns but written_by
    PRIMARY KEY (object_id, id)    -- one index serves as the key and finds an object's story
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_events
    EXECUTE FUNCTION refuse('rows are never changed');

GRANT SELECT, INSERT ON audit_events TO wonjang_writer;
