-- The values of a fixed board with one more heap, without and with the pass.
--
-- There is a row for each size of that heap, starting from 0. The rows end with
-- the first period, unless you ask for more.
--
-- option fixed (position): the fixed board, by default the empty board
-- option rule (rule): the pass rule
-- option to (number): the last heap
-- rules: plain too
-- gives: sequence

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
  WHERE coalesce(:rule, '') IN ('', 'restrictive', 'nonempty', 'plain') GROUP BY 'all'
),
size(n, fixed, nim_sum, preperiod, period, last) AS (
  SELECT 0, fixed, nim_sum, preperiod, period, CAST(coalesce(nullif(:to, ''), preperiod + period - 1) AS INTEGER)
  FROM asked JOIN sheets USING (fixed) WHERE coalesce(:to, '') NOT GLOB '*[^0-9]*'
  UNION ALL
  SELECT n + 1, fixed, nim_sum, preperiod, period, last FROM size WHERE n < last
)
-- XOR is (x | y) - (x & y). Past the preperiod, a heap is as far from its value as its match in the first period.
SELECT n AS heap, (n | nim_sum) - (n & nim_sum) AS plain,
  CASE :rule WHEN 'plain' THEN (n | nim_sum) - (n & nim_sum) ELSE n + (
    SELECT value - heap FROM sheet_values v WHERE v.fixed = size.fixed
    AND heap = CASE WHEN n > preperiod THEN preperiod + (n - preperiod) % period ELSE n END) END AS value
FROM size;
