-- Stores records from the ledger, if the generation seen before they were read still stands.
-- Then come three arguments for each record: its key, its text, and the text of a
-- stored record that it replaces whatever its version, or ''.
local generation, server, mark = unpack(ARGV, 1, 3)

local head = redis.call('HMGET', KEYS[1], 'generation', 'server', 'mark')
if head[1] ~= generation then return 0 end
-- The projector has yet to check that this run of the server has all that the last one had.
if server ~= '' and (head[2] or '') ~= '' and head[2] ~= server then return 0 end
if mark > (head[3] or '') then
    redis.call('HSET', KEYS[1], 'mark', mark)
end

for i = 4, #ARGV, 3 do
    local stored = redis.call('HGET', KEYS[1], ARGV[i])
    local record = kept(stored ~= ARGV[i + 2] and stored, ARGV[i + 1])
    redis.call('HSET', KEYS[1], ARGV[i], record)
end
return 1
