// A user may always see and end their own transactions.
SHOW TRANSACTIONS YIELD transactionId, metaData, elapsedTime, status
WHERE metaData.beliefgraph IS NOT NULL
RETURN transactionId AS id, metaData.beliefgraph AS process, metaData.write AS write,
  elapsedTime.seconds AS seconds, status
