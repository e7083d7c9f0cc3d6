-- The options of two positions side by side.
--
-- A row for each value, with the smallest option of each position that has it.
-- The first value that a side lacks is the value of that position.
--
-- argument a (position): the first position
-- argument b (position): the second position
-- option rule (rule): the pass rule
-- needs: values
-- empty: Neither position has a legal turn.

-- The heaps of each text, each with its slot, which is 1 for the largest. Their
-- weights add up to the id of the position.
WITH RECURSIVE asked(side, heaps) AS (VALUES ('a', CAST(:a AS TEXT)), ('b', CAST(:b AS TEXT))),
heap(side, slot, size, rest) AS (
  SELECT side, length(heaps) - length(replace(heaps, '+', '')) + 2, NULL, heaps || '+' FROM asked
  UNION ALL
  SELECT side, slot - 1, CAST(rest AS INTEGER), substr(rest, instr(rest, '+') + 1) FROM heap WHERE slot > 1
),
board AS (
  SELECT side, p.id
  FROM (SELECT side, sum(weight) AS id FROM heap CROSS JOIN id_weights USING (slot, size) GROUP BY side) summed
  CROSS JOIN asked USING (side)
  CROSS JOIN positions p ON p.id = summed.id AND p.heaps = asked.heaps
),
cell AS (
  -- Beside min(), SQLite takes the other columns from the row that has it.
  SELECT side, to_value, to_heaps, kind, min(to_id)
  FROM board CROSS JOIN options ON position_id = board.id
  WHERE rule = coalesce(nullif(:rule, ''), 'restrictive')
  GROUP BY side, to_value
)
SELECT to_value AS value,
       max(CASE side WHEN 'a' THEN to_heaps END) AS option_of_a,
       max(CASE side WHEN 'b' THEN to_heaps END) AS option_of_b,
       max(CASE side WHEN 'a' THEN kind END) AS kind_a,
       max(CASE side WHEN 'b' THEN kind END) AS kind_b,
       CAST(:a AS TEXT) AS a,
       CAST(:b AS TEXT) AS b
FROM cell
WHERE (SELECT count(*) FROM board) = 2
  AND (SELECT has_values FROM rules WHERE name = coalesce(nullif(:rule, ''), 'restrictive'))
GROUP BY to_value
ORDER BY to_value;
