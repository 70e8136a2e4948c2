-- Applies one message, if it directly follows the last one applied.
-- Then come five arguments for each event: key, version, time, state, previous version.
local after, position, epoch, watermark = unpack(ARGV, 1, 4)

local stored = redis.call('HMGET', KEYS[1], 'position', 'epoch', 'watermark')
if stored[1] ~= after then return -1 end
if stored[2] ~= epoch then return -2 end

local gaps = 0
for i = 5, #ARGV, 5 do
    local had_version = keep(unpack(ARGV, i, i + 3))
    if had_version and had_version < tonumber(ARGV[i + 4]) then
        gaps = gaps + 1
    end
end
if tonumber(watermark) < (tonumber(stored[3]) or 0) then
    watermark = stored[3]
end
redis.call('HSET', KEYS[1], 'position', position, 'watermark', watermark)
return gaps
