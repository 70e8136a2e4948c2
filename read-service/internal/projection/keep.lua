-- Keeps the higher version of a record, and the later of the times at which it was
-- known to be current. Returns the version that was stored before, or nil.
-- Lua's numbers are doubles, so they are only compared: what is stored is the text
-- that came in, and the state is never opened.
local function keep(key, version, known_at, state)
    local record = redis.call('HGET', KEYS[1], key) or ''
    local had_version, had_known_at, had_state = string.match(record, '^(%d+) (%d+) (.*)$')
    if had_version then
        if tonumber(had_version) > tonumber(version) then
            version, state = had_version, had_state
        end
        if tonumber(had_known_at) > tonumber(known_at) then
            known_at = had_known_at
        end
    end
    redis.call('HSET', KEYS[1], key, version .. ' ' .. known_at .. ' ' .. state)
    return tonumber(had_version)
end
