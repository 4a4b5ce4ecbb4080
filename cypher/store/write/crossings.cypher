RETURN {{crossings_live}} AS found
