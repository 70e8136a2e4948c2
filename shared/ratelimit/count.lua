-- Adds uses to an allowance, whose state is the time at which it will be full again. Returns the time
-- until then, and how long the last use has to wait if it is refused. Times are in microseconds.
local every, burst, uses, refusable = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4] == '1'

local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
local owed = math.max((tonumber(redis.call('GET', KEYS[1])) or 0) - now, 0)
-- No use puts the time this far off, but a clock that was ahead can.
if owed > 2 * burst * every + 3600000000 then owed = 0 end

-- Uses on credit can overdraw the allowance, by a whole one at most.
owed = math.min(math.max(owed + uses * every, 0), 2 * burst * every)
local wait = 0
if refusable and owed > burst * every then
    wait, owed = owed - burst * every, owed - every
end
redis.call('SET', KEYS[1], string.format('%.0f', now + owed), 'PX', string.format('%.0f', math.floor(owed / 1000) + 1))
return {owed, wait}
