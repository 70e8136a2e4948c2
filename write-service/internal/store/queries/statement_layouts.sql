-- name: GetLayout :one
SELECT layout, layout_set_by, layout_set_at FROM statement_routes WHERE route = @route;

-- name: SetLayout :exec
UPDATE statement_routes SET layout = @layout, layout_set_by = @set_by, layout_set_at = now() WHERE route = @route;

-- name: ListRouteAccounts :many
-- Returns each route's accounts at its network: those that its fetched statements name, and those that its layout does.
SELECT route, (accounts || ARRAY(SELECT json_array_elements_text(layout -> 'accounts')))::text[] AS accounts FROM statement_routes;

-- name: AddRouteAccounts :exec
UPDATE statement_routes SET accounts = ARRAY(SELECT DISTINCT unnest(accounts || (@named::text[])))
WHERE route = @route AND NOT accounts @> (@named::text[]);
