// Whether n has every name that the layer @ has.
((@.agent IS NULL OR n.agent = @.agent) AND (@.user IS NULL OR n.user = @.user)
  AND (@.thread IS NULL OR n.thread = @.thread))
