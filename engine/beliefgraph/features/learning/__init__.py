"""Learning from outcomes: trust, scores, regions and forecasts."""
