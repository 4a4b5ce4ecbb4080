UNWIND $rows AS row
CREATE (n:$(row[0]))
SET n = row[1]
