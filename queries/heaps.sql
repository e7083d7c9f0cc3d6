-- The backward question: every position with a given value.
--
-- The positions are listed smallest first. The options narrow the list by
-- whatever else you know about the board. A file with larger bounds may have more
-- positions with the same value.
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
-- gives: boards
-- empty: No such position within these bounds.

WITH RECURSIVE chosen(rule) AS (
  -- The given rule, or the file's default: own, or else restrictive, or else the first that it was built for.
  SELECT coalesce(nullif(:rule, ''), CASE
    WHEN instr(list, ',own,') THEN 'own'
    WHEN instr(list, ',restrictive,') THEN 'restrictive'
    ELSE substr(list, 2, instr(substr(list, 2), ',') - 1) END)
  FROM (SELECT ',' || value || ',' AS list FROM dataset WHERE key = 'rules')
),
-- The numbers in the text, and a 0. There are none unless it is heaps separated by + or spaces.
word(size, rest) AS (
  SELECT 0, ltrim(replace(:contains, '+', ' '))
  WHERE :contains NOT GLOB '*[^0-9+ ]*' AND :contains NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(:contains, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')) FROM word WHERE rest <> ''
),
-- Equal heaps stand together in a position, so 3+3+5 has two heaps of 3 if it has +3+3+.
run AS (SELECT size, '+' || group_concat(size, '+') || '+' AS text FROM word WHERE size > 0 GROUP BY size),
-- A board with those heaps has at most so many counters within the bounds. Each counter adds
-- the weight of a single one to its id, and the rest of an id is less than that.
beyond(id) AS (
  SELECT (SELECT weight FROM id_weights WHERE slot = 1 AND size = 1)
    * (1 + sum(size) + ((SELECT max(slot) FROM heap_slots) - sum(size > 0)) * (SELECT max(size) FROM heap_values))
  FROM word
)
SELECT heaps, heap_count, counters, nim_sum
FROM positions_by_value
-- Compared with an INTEGER column, '10' is 10, while '' and junk equal nothing.
WHERE value = :value
  AND rule = (SELECT rule FROM chosen)
  -- This test has no subquery, so SQLite can skip the other rules without reading their rows.
  AND (coalesce(:rule, '') = '' OR rule = :rule)
  AND position_id < (SELECT coalesce(id, 1e19) FROM beyond)
  AND (:nim_sum ISNULL OR :nim_sum = '' OR nim_sum = :nim_sum)
  AND (:heap_count ISNULL OR :heap_count = '' OR heap_count = :heap_count)
  AND (:counters ISNULL OR :counters = '' OR counters = :counters)
  -- A CASE keeps its tests in order. The cheap ones come first, since the last reads the parameter anew for each row.
  AND CASE
    WHEN (SELECT coalesce(:contains, '') = '') THEN 1
    WHEN EXISTS (SELECT 1 FROM dataset WHERE key = 'coordinates') THEN 0
    WHEN (SELECT max(size) = 0 FROM word) THEN 1
    WHEN NOT instr(heaps, (SELECT CAST(max(size) AS TEXT) FROM run)) THEN 0
    WHEN NOT instr('+' || heaps || '+', (SELECT text FROM run ORDER BY size DESC)) THEN 0
    WHEN (SELECT count(*) = 1 FROM run) THEN 1
    ELSE (SELECT min(instr('+' || heaps || '+', text)) FROM run) END
  AND (SELECT has_values FROM rules WHERE name = (SELECT rule FROM chosen))
ORDER BY position_id;
