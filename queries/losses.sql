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

SELECT heaps, heap_count, counters, nim_sum
FROM positions_by_value
WHERE value = 0
  AND rule = coalesce(nullif(:rule, ''), 'restrictive')
  AND (coalesce(:heap_count, '') = '' OR heap_count = :heap_count)
ORDER BY position_id;
