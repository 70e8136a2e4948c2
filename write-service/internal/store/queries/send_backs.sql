-- name: GetRouteOfCredit :one
-- Only its audit record says which route a credit took.
SELECT coalesce((SELECT a.details ->> 'route' FROM audit_events a WHERE a.object_id = @credit::uuid AND a.action = 'rail.credit' ORDER BY a.id LIMIT 1), '')::text AS route;
