// The same test as Sight.sees.
(@.sensitivity IN $sensitivities AND coalesce(@.access, 'NORMAL') IN $access
  AND ($places IS NULL OR [coalesce(@.agent, ''), coalesce(@.thread, ''), coalesce(@.user, '')] IN $places)
  AND ($pinned IS NULL OR @.agent = $pinned OR coalesce(@.agent, @.user, @.thread) IS NULL)
  AND ($pinnedUser IS NULL OR @.user = $pinnedUser OR coalesce(@.user, @.thread) IS NULL))
