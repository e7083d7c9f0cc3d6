-- The positions that the player to move loses.
--
-- The positions are listed smallest first. In Nim under the rule restrictive, no
-- formula is known for the losses with three heaps.
--
-- option rule (rule): the pass rule
-- option heap_count (number): only this many heaps
-- partial: stored
-- depends: bounds
-- gives: boards
-- empty: No such loss within these bounds.

WITH chosen(rule) AS (
  -- The given rule, or the file's default: own, or else restrictive, or else the first that it was built for.
  SELECT coalesce(nullif(:rule, ''), CASE
    WHEN instr(list, ',own,') THEN 'own'
    WHEN instr(list, ',restrictive,') THEN 'restrictive'
    ELSE substr(list, 2, instr(substr(list, 2), ',') - 1) END)
  FROM (SELECT ',' || value || ',' AS list FROM dataset WHERE key = 'rules')
)
SELECT heaps, heap_count, counters, nim_sum
FROM positions_by_value
WHERE value = 0
  AND rule = (SELECT rule FROM chosen)
  -- This test has no subquery, so SQLite can skip the other rules without reading their rows.
  AND (coalesce(:rule, '') = '' OR rule = :rule)
  AND (coalesce(:heap_count, '') = '' OR heap_count = :heap_count)
ORDER BY position_id;
