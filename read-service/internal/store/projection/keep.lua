-- Returns a record with the higher version, and the later of the times at which it was
-- known to be current; and also the version that was stored before, or nil.
-- Lua's numbers are doubles, so they are only compared: what is stored is the text
-- that came in, and the state is never opened.
local function kept(stored, version, known_at, state)
    local _, head, had_version, had_known_at = string.find(stored or '', '^(%d+) (%d+) ')
    if had_version then
        if tonumber(had_version) > tonumber(version) then
            version, state = had_version, string.sub(stored, head + 1)
        end
        if tonumber(had_known_at) > tonumber(known_at) then
            known_at = had_known_at
        end
    end
    return version .. ' ' .. known_at .. ' ' .. state, tonumber(had_version)
end
