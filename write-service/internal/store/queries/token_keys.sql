-- name: AnnounceTokenKey :one
-- Records that a key is in use, forgets any other that has lapsed, and returns the others that
-- remain. A time in the future was left by a clock that was wrong, and counts as lapsed too.
--
-- The last key stays when every instance has stopped. A row that is locked is being renewed by
-- another instance, and waiting for it could deadlock.
WITH added AS (
    INSERT INTO token_keys (fingerprint, seen_at)
    SELECT @fingerprint::text, @now::timestamptz WHERE NOT EXISTS (SELECT FROM token_keys k WHERE k.fingerprint = @fingerprint)
    ON CONFLICT DO NOTHING
), renewed AS (
    UPDATE token_keys SET seen_at = @now
    WHERE fingerprint = (SELECT k.fingerprint FROM token_keys k WHERE k.fingerprint = @fingerprint FOR UPDATE SKIP LOCKED)
), forgotten AS (
    DELETE FROM token_keys
    WHERE fingerprint = ANY (ARRAY(
        SELECT k.fingerprint FROM token_keys k
        WHERE k.fingerprint <> @fingerprint AND k.seen_at NOT BETWEEN (@now) - (@lapses_after::interval) AND (@now) + (@lapses_after)
        FOR UPDATE SKIP LOCKED))
    RETURNING fingerprint
)
SELECT ARRAY(SELECT k.fingerprint FROM token_keys k WHERE k.fingerprint <> @fingerprint EXCEPT SELECT fingerprint FROM forgotten)::text[] AS others;
