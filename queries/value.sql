-- The value and outcome of one position under each rule.
--
-- The outcome is for the player about to move. A rule that is not impartial has
-- an outcome and no value.
--
-- argument heaps (position): the position, such as 1+2+7
-- partial: stored

-- The heaps of the text, each with its slot, which is 1 for the largest. Their
-- weights add up to the id of the position.
WITH RECURSIVE heap(slot, size, rest) AS (
  SELECT length(:heaps) - length(replace(:heaps, '+', '')) + 2, NULL, :heaps || '+'
  UNION ALL
  SELECT slot - 1, CAST(rest AS INTEGER), substr(rest, instr(rest, '+') + 1) FROM heap WHERE slot > 1
)
SELECT v.rule, v.value, v.outcome, v.heaps
FROM position_values v JOIN rules r ON r.name = v.rule
WHERE v.position_id = (SELECT sum(weight) FROM heap CROSS JOIN id_weights USING (slot, size))
  AND v.heaps = CAST(:heaps AS TEXT)
ORDER BY r.ordinal;
