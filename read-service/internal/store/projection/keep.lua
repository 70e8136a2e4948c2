local find, tonumber = string.find, tonumber
local head_pattern = '^(%d+) (%d+) '

-- Returns a record with the higher version, and the later of the times at which it was
-- known to be current; and also the version that was stored before, or nil.
-- Lua's numbers are doubles, so they are only compared: what is stored is the text
-- that came in, and the state is never opened. Lua hashes every string that it makes,
-- so in the usual case, where the record offered is the newer in both ways, none is made.
local function kept(stored, offered)
    local _, had_head, had_version, had_known_at = find(stored or '', head_pattern)
    if not had_version then return offered end
    local _, head, version, known_at = find(offered, head_pattern)
    local had_higher = tonumber(had_version) > tonumber(version)
    local had_later = tonumber(had_known_at) > tonumber(known_at)
    if had_higher then
        return had_version .. ' ' .. (had_later and had_known_at or known_at) .. string.sub(stored, had_head), had_version
    elseif had_later then
        return version .. ' ' .. had_known_at .. string.sub(offered, head), had_version
    end
    return offered, had_version
end
