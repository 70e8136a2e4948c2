-- +goose Up

ALTER TABLE accounts
    ADD name text NOT NULL DEFAULT '',      -- that its owner gave it
    ADD pot  boolean NOT NULL DEFAULT false; -- its owner opened it, and may close it
GRANT UPDATE (name) ON accounts TO wonjang_writer;
