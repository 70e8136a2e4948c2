-- +goose Up

ALTER TABLE statement_routes
    ADD layout        json NOT NULL DEFAULT '{}', -- how its uploaded tables are read
    ADD layout_set_by uuid,
    ADD layout_set_at timestamptz,
    ADD accounts      text[] NOT NULL DEFAULT '{}'; -- that its fetched statements have named
GRANT UPDATE (layout, layout_set_by, layout_set_at, accounts) ON statement_routes TO wonjang_writer;

ALTER TABLE statements
    ADD reading json; -- its file's name, layout, totals and skipped rows; NULL if it is older than this column
