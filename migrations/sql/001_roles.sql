-- +goose Up

-- The services log in as members of these roles, never as the owner. Each later
-- migration grants them what they need of its tables.
-- +goose StatementBegin
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['wonjang_writer', 'wonjang_reader'] LOOP
        CONTINUE WHEN EXISTS (SELECT FROM pg_roles WHERE rolname = name);
        BEGIN
            EXECUTE format('CREATE ROLE %I NOLOGIN', name);
        EXCEPTION WHEN duplicate_object OR unique_violation THEN
            NULL; -- Roles belong to the cluster, and another database's migration was quicker.
        END;
    END LOOP;
END $$;
-- +goose StatementEnd

-- A trigger that fails its statement, with the message that it was given.
-- +goose StatementBegin
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = TG_TABLE_NAME || ': ' || TG_ARGV[0];
END $$;
-- +goose StatementEnd
