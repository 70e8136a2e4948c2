-- name: GetSchemaVersion :one
SELECT max(version_id)::bigint AS version FROM goose_db_version;
