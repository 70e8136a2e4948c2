-- Applies one message, if it directly follows the last one applied.
-- Then come three arguments for each event: key, record, previous version.
local after, position, epoch, watermark, server, mark, trail, latest_time = unpack(ARGV, 1, 8)

local stored = redis.call('HMGET', KEYS[1], 'position', 'epoch', 'watermark', 'server', 'mark', 'born')
if stored[1] ~= after or (stored[4] or '') ~= server then return -1 end
if stored[2] ~= epoch then return -2 end
if math.max(tonumber(stored[3]) or 0, tonumber(stored[6]) or 0) > tonumber(latest_time) then return -3 end

local gaps = 0
local chunk = 3 * 500 -- a call costs more than a field, and unpack takes only so many
for first = 9, #ARGV, chunk do
    local keys = {}
    for i = first, math.min(first + chunk - 1, #ARGV), 3 do
        keys[#keys + 1] = ARGV[i]
    end
    local before, latest, fields = redis.call('HMGET', KEYS[1], unpack(keys)), {}, {}
    for n, key in ipairs(keys) do
        local i = first + 3 * (n - 1)
        local record, had_version = kept(latest[key] or before[n], ARGV[i + 1])
        local previous = ARGV[i + 2]
        if had_version and had_version ~= previous and tonumber(had_version) < tonumber(previous) then
            gaps = gaps + 1
        end
        latest[key], fields[2 * n - 1], fields[2 * n] = record, key, record
    end
    redis.call('HSET', KEYS[1], unpack(fields))
end
if tonumber(watermark) < (tonumber(stored[3]) or 0) then
    watermark = stored[3]
end
redis.call('HSET', KEYS[1], 'position', position, 'watermark', watermark, 'trail', trail)
if mark > (stored[5] or '') then
    redis.call('HSET', KEYS[1], 'mark', mark)
end
return gaps
