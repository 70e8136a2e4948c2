-- +goose Up

ALTER TABLE operators
    ALTER token_hash DROP NOT NULL,
    ADD token_expires_at timestamptz, -- NULL if they have no token, or one that never expires
    ADD issuer text COLLATE "C", -- with subject, who they are to the identity provider; NULL if they have a token
    ADD subject text COLLATE "C",
    ADD roles_as_of timestamptz, -- when the provider last named their groups
    ADD CONSTRAINT one_operator_for_each_identity UNIQUE (issuer, subject),
    ADD CONSTRAINT one_way_to_sign_in CHECK ((token_hash IS NULL) = (issuer IS NOT NULL) AND (issuer IS NULL) = (subject IS NULL));
GRANT UPDATE (token_hash, token_expires_at, roles, roles_as_of) ON operators TO wonjang_writer;
CREATE TRIGGER agreed_roles_stay BEFORE UPDATE OF roles ON operators FOR EACH ROW WHEN (old.issuer IS NULL AND new.roles <> old.roles)
    EXECUTE FUNCTION refuse('only an identity provider changes its operators'' roles');

-- Tokens that a rotation has made. The first to be used replaces its operator's, and the rest are deleted.
CREATE TABLE next_tokens (
    token_hash  bytea PRIMARY KEY,
    operator_id uuid NOT NULL REFERENCES operators,
    expires_at  timestamptz NOT NULL
);
GRANT SELECT, INSERT, DELETE ON next_tokens TO wonjang_writer;

ALTER TABLE console_sessions
    ADD vouched_at timestamptz, -- when the identity provider last vouched for it; NULL if it began with a token
    ADD asking_until timestamptz; -- until when one request has the task of asking the provider again
GRANT UPDATE (sealed_token, vouched_at, asking_until) ON console_sessions TO wonjang_writer;
