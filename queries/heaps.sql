-- The backward question: every position of a value.
--
-- Smallest first. Narrow the list with whatever else you know about the board.
-- Larger bounds may hold more positions of the same value.
--
-- argument value (value): the Grundy value
-- option rule (rule): the pass rule
-- option nim_sum (value): only this nim-sum
-- option heap_count (number): only this many heaps
-- option counters (number): only this many counters
-- option contains (position): only boards with these heaps among theirs, such as 3 or 3+3
-- needs: values
-- partial: stored
-- depends: bounds
-- empty: No such position within these bounds.

-- The numbers in the text, and a 0. There are none unless it is heaps parted by + or spaces.
WITH RECURSIVE word(size, rest) AS (
  SELECT 0, ltrim(replace(:contains, '+', ' '))
  WHERE :contains NOT GLOB '*[^0-9+ ]*' AND :contains NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(:contains, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')) FROM word WHERE rest <> ''
),
-- Equal heaps stand together in a position, so 3+3+5 has two heaps of 3 if it has +3+3+.
run AS (SELECT '+' || group_concat(size, '+') || '+' AS text FROM word WHERE size > 0 GROUP BY size)
SELECT heaps, heap_count, counters, nim_sum
FROM positions_by_value
-- Compared with an INTEGER column, '10' is 10, while '' and junk equal nothing.
WHERE value = :value
  AND rule = coalesce(nullif(:rule, ''), 'restrictive')
  AND (SELECT has_values FROM rules WHERE name = coalesce(nullif(:rule, ''), 'restrictive'))
  AND (coalesce(:nim_sum, '') = '' OR nim_sum = :nim_sum)
  AND (coalesce(:heap_count, '') = '' OR heap_count = :heap_count)
  AND (coalesce(:counters, '') = '' OR counters = :counters)
  AND (coalesce(:contains, '') = '' OR (SELECT min(instr('+' || heaps || '+', text)) FROM run))
ORDER BY position_id;
