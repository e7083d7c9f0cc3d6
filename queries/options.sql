-- Every legal turn from one position, and what it is worth.
--
-- Smallest first. The value of the position is the mex of to_value: the least
-- number that is missing there. Each to_outcome is for the player who moves next.
--
-- argument heaps (position): the position, such as 1+2+7
-- option rule (rule): the pass rule
-- empty: No legal turn: the player to move has lost.

-- The heaps of the text, each with its slot, which is 1 for the largest. Their
-- weights add up to the id of the position.
WITH RECURSIVE heap(slot, size, rest) AS (
  SELECT length(:heaps) - length(replace(:heaps, '+', '')) + 2, NULL, :heaps || '+'
  UNION ALL
  SELECT slot - 1, CAST(rest AS INTEGER), substr(rest, instr(rest, '+') + 1) FROM heap WHERE slot > 1
)
SELECT kind, to_heaps, to_rule, to_value, to_outcome, heaps
FROM options
WHERE position_id = (SELECT sum(weight) FROM heap CROSS JOIN id_weights USING (slot, size))
  AND heaps = CAST(:heaps AS TEXT)
  AND rule = coalesce(nullif(:rule, ''), 'restrictive')
ORDER BY to_id;
