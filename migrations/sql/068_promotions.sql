-- +goose Up

-- The same as before, from the control file, because some managed servers refuse the functions that
-- name the log. After a promotion, the file has the new timeline only as that of the end of recovery, until
-- the next checkpoint clears that and records its own. So the two are read in this order.
CREATE OR REPLACE FUNCTION server_timeline() RETURNS text LANGUAGE sql
RETURN CASE WHEN NOT pg_is_in_recovery() THEN
    lpad(upper(to_hex(greatest((pg_control_recovery()).min_recovery_end_timeline, (pg_control_checkpoint()).timeline_id))), 8, '0') END;
DROP SCHEMA IF EXISTS wonjang_stand_ins CASCADE;

-- What a server is called in synchronous_standby_names, or '' if it has not been told.
CREATE FUNCTION server_name() RETURNS text LANGUAGE sql STABLE
RETURN coalesce(current_setting('wonjang.server_name', true), '');

-- With these, a server that is promoted can tell whether every commit had to reach it.
ALTER TABLE ledger_state
    ADD primary_name  text NOT NULL DEFAULT '', -- at the last heartbeat
    ADD standby_names text NOT NULL DEFAULT ''; -- its synchronous_standby_names then

-- +goose StatementBegin
CREATE FUNCTION note_servers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.primary_name := server_name();
    NEW.standby_names := current_setting('synchronous_standby_names');
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER note_servers BEFORE UPDATE OF heartbeat ON ledger_state FOR EACH ROW EXECUTE FUNCTION note_servers();

-- How many more transfers the operating mode's cap has room for, on all instances together.
CREATE TABLE mode_cap (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    room       double precision NOT NULL,
    counted_at timestamptz NOT NULL
);
INSERT INTO mode_cap (room, counted_at) VALUES (0, now());
GRANT SELECT, UPDATE ON mode_cap TO wonjang_writer;
