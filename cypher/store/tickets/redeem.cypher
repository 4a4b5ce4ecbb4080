MATCH (ticket:Ticket {hash: $hash}) WHERE ticket.expiresAt >= $now
// The write takes the lock before the read, so of two browsers that race, one finds nothing.
SET ticket.redeemed = true
WITH ticket, ticket.sealed AS sealed
REMOVE ticket.sealed
RETURN sealed
