-- Stores facts from the ledger, if the generation seen before they were read still stands.
-- Then come five arguments for each fact: key, version, time, state, and a record
-- that it replaces whatever its version, or ''.
if redis.call('HGET', KEYS[1], 'generation') ~= ARGV[1] then return 0 end

for i = 2, #ARGV, 5 do
    local stored = redis.call('HGET', KEYS[1], ARGV[i])
    local record = kept(stored ~= ARGV[i + 4] and stored, ARGV[i + 1], ARGV[i + 2], ARGV[i + 3])
    redis.call('HSET', KEYS[1], ARGV[i], record)
end
return 1
