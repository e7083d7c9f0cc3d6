-- The smallest pairs of positions with the same nim-sum and different values.
--
-- For each nim-sum, a is the smallest non-empty position with that nim-sum, and b
-- is the smallest with the same nim-sum and another value. The pairs are listed
-- by b, smallest first.
--
-- option rule (rule): the pass rule
-- option nim_sum (value): only this nim-sum
-- needs: values
-- depends: bounds
-- empty under: rules where the nim-sum fixes the value
-- empty: No such witness within these bounds.

WITH chosen(rule) AS (
  -- The given rule, or the file's default: own, or else restrictive, or else the first that it was built for.
  SELECT coalesce(nullif(:rule, ''), CASE
    WHEN instr(list, ',own,') THEN 'own'
    WHEN instr(list, ',restrictive,') THEN 'restrictive'
    ELSE substr(list, 2, instr(substr(list, 2), ',') - 1) END)
  FROM (SELECT ',' || value || ',' AS list FROM dataset WHERE key = 'rules')
),
a AS (
  -- Beside min(), SQLite takes the other columns from the row that has it.
  SELECT rule, nim_sum, value, min(smallest_nonempty_id) AS id
  FROM value_groups
  WHERE rule = (SELECT rule FROM chosen)
  GROUP BY nim_sum
)
SELECT a.nim_sum, pa.heaps AS heaps_a, a.value AS value_a, b.heaps AS heaps_b, b.value AS value_b
FROM a
CROSS JOIN positions pa ON pa.id = a.id
CROSS JOIN position_values b ON b.rule = a.rule AND b.position_id = (
  SELECT min(g.smallest_nonempty_id) FROM value_groups g
  WHERE g.rule = a.rule AND g.nim_sum = a.nim_sum AND g.value <> a.value)
WHERE coalesce(:nim_sum, '') = '' OR pa.nim_sum = :nim_sum
ORDER BY b.position_id;
