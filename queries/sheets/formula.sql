-- The backward question as a formula: every two heaps that give a fixed board a value.
--
-- Each pair of heaps is listed once, with a <= b. A row also stands for the pairs
-- that result from adding the same multiple of step to a and b. If step is 0, the
-- row is a single pair. The value 0 gives the losses.
--
-- option fixed (position): the fixed board, by default the empty board
-- option value (value): the Grundy value, by default 0
-- option rule (rule): the pass rule
-- holds: In nim under RULE, the whole list covers heaps of any size. A step may be added to both any number of times.

-- The numbers in the text, and a 0. There are none unless it is heaps separated by + or spaces.
WITH RECURSIVE word(size, rest) AS (
  SELECT 0, ltrim(replace(text, '+', ' ')) FROM (SELECT coalesce(nullif(:fixed, ''), '0') AS text)
  WHERE text NOT GLOB '*[^0-9+ ]*' AND text NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(text, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')) FROM word WHERE rest <> ''
),
-- The same heaps as they are stored. The LIMIT keeps SQLite from dropping the order.
asked(fixed) AS (
  SELECT coalesce(group_concat(nullif(size, 0), '+'), '0') FROM (SELECT size FROM word ORDER BY size LIMIT -1)
  WHERE coalesce(:rule, '') IN ('', 'restrictive', 'nonempty') GROUP BY 'all'
)
-- A board is worth a value exactly when it loses with one more heap of that size.
SELECT v.heap AS a, v.value AS b, CASE WHEN v.heap < preperiod THEN 0 ELSE period END AS step
FROM asked
CROSS JOIN sheet_parts p ON p.rest = asked.fixed AND p.heap = coalesce(nullif(:value, ''), 0)
CROSS JOIN sheets s ON s.fixed = p.fixed
CROSS JOIN sheet_values v ON v.fixed = s.fixed AND v.heap <= v.value
ORDER BY v.heap;
