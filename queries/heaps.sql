-- The backward question: every position of a value.
--
-- Smallest first. Narrow the list with whatever else you know about the board.
-- Larger bounds hold more positions of the same value.
--
-- argument value (value): the Grundy value
-- option rule (rule): the pass rule
-- option nim_sum (value): only this nim-sum
-- option heap_count (number): only this many heaps
-- option counters (number): only this many counters
-- option contains (number): only boards with a heap of this size
-- needs: values
-- partial: stored
-- depends: bounds
-- empty: No such position within these bounds.

SELECT heaps, heap_count, counters, nim_sum
FROM positions_by_value
-- Compared with an INTEGER column, '10' is 10, while '' and junk equal nothing.
WHERE value = :value
  AND rule = coalesce(nullif(:rule, ''), 'restrictive')
  AND (SELECT has_values FROM rules WHERE name = coalesce(nullif(:rule, ''), 'restrictive'))
  AND (coalesce(:nim_sum, '') = '' OR nim_sum = :nim_sum)
  AND (coalesce(:heap_count, '') = '' OR heap_count = :heap_count)
  AND (coalesce(:counters, '') = '' OR counters = :counters)
  AND (coalesce(:contains, '') = '' OR heap_count > 0 AND instr('+' || heaps || '+',
    '+' || (SELECT size FROM heap_values WHERE size = :contains) || '+'))
ORDER BY position_id;
