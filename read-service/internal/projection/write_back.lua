-- Stores facts from the ledger, if the generation seen before they were read still stands.
-- Then come five arguments for each fact: key, version, time, state, and a record
-- that it replaces whatever its version, or ''.
if redis.call('HGET', KEYS[1], 'generation') ~= ARGV[1] then return 0 end

for i = 2, #ARGV, 5 do
    if ARGV[i + 4] ~= '' and redis.call('HGET', KEYS[1], ARGV[i]) == ARGV[i + 4] then
        redis.call('HDEL', KEYS[1], ARGV[i])
    end
    keep(unpack(ARGV, i, i + 3))
end
return 1
