-- The proved period of each sheet.
--
-- The sheet of a fixed board is the value f(n) of that board with one more heap
-- of n. From the preperiod on, f(n + period) = f(n) + period. The period and the
-- preperiod are the least for which that holds.
--
-- option fixed (position): only this fixed board
-- option rule (rule): the pass rule
-- gives: periods
-- holds: Each period shown is proved for all heaps, in nim under RULE.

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
SELECT s.fixed, period, preperiod, heap_count, counters, nim_sum
FROM asked, sheets s
WHERE coalesce(:fixed, '') = '' OR s.fixed = asked.fixed
ORDER BY ordinal;
