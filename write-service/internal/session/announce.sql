-- Records that key $1 is in use, forgets any other that has not been for $2, and returns
-- the others that remain. A time in the future is left by a clock that was wrong.
--
-- The last key stays when every instance has stopped. A row that is locked is being
-- renewed by another instance, and waiting for it could deadlock.
-- The time is $3.
WITH added AS (
    INSERT INTO token_keys (fingerprint, seen_at)
    SELECT $1, $3::timestamptz WHERE NOT EXISTS (SELECT FROM token_keys WHERE fingerprint = $1)
    ON CONFLICT DO NOTHING
), renewed AS (
    UPDATE token_keys SET seen_at = $3
    WHERE fingerprint = (SELECT fingerprint FROM token_keys WHERE fingerprint = $1 FOR UPDATE SKIP LOCKED)
), forgotten AS (
    DELETE FROM token_keys
    WHERE fingerprint = ANY (ARRAY(
        SELECT fingerprint FROM token_keys
        WHERE fingerprint <> $1 AND seen_at NOT BETWEEN $3 - $2::interval AND $3 + $2::interval
        FOR UPDATE SKIP LOCKED))
    RETURNING fingerprint
)
SELECT ARRAY(SELECT fingerprint FROM token_keys WHERE fingerprint <> $1 EXCEPT SELECT fingerprint FROM forgotten)
