RETURN {{crossings_past}} AS found
