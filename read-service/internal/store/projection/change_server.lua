-- Gives a partition to another run of the server, if its mark is still the one that was checked.
local position, checked, server = unpack(ARGV)

local stored = redis.call('HMGET', KEYS[1], 'position', 'mark')
if stored[1] ~= position or (stored[2] or '') ~= checked then return 0 end
return redis.call('HSET', KEYS[1], 'server', server, 'mark', '')
