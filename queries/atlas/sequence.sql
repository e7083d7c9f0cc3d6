-- The values of single heaps, without and with the pass.
--
-- There is a row for each size of heap, starting from 0. The rows end with the
-- last stored heap, unless a proved period is used to continue them. A value is
-- blank where it is not known.
--
-- option game (game): the game, by default the first in the file
-- option rule (rule): the pass rule
-- option to (number): the last heap
-- rules: plain too
-- gives: sequence

WITH RECURSIVE chart AS (
  SELECT *, CASE WHEN solved THEN 'all boards' ELSE 'heaps up to ' || reach END AS holds_for
  FROM games
  WHERE game = coalesce(nullif(:game, ''), (SELECT game FROM games WHERE ordinal = 1))
    AND coalesce(:rule, '') IN ('', 'plain', rule)
  ORDER BY rule <> 'restrictive' LIMIT 1
),
stored(last) AS (SELECT max(heap) FROM chart JOIN sequences USING (game, rule)),
asked(last) AS (
  SELECT CAST(coalesce(nullif(:to, ''), last) AS INTEGER) FROM stored, chart
  WHERE coalesce(:to, '') NOT GLOB '*[^0-9]*' AND (plain_period NOTNULL OR CAST(coalesce(:to, 0) AS INTEGER) <= last)
),
size(n, last) AS (SELECT 0, last FROM asked UNION ALL SELECT n + 1, last FROM size WHERE n < last),
-- A heap past a preperiod has the value of the heap in its place in the first period.
term(n, plain, value) AS (
  SELECT n,
    (SELECT plain FROM chart CROSS JOIN sequences USING (game, rule)
     WHERE heap = CASE WHEN n > plain_preperiod THEN plain_preperiod + (n - plain_preperiod) % plain_period ELSE n END),
    (SELECT value FROM chart CROSS JOIN sequences USING (game, rule)
     WHERE heap = CASE WHEN n > preperiod THEN preperiod + (n - preperiod) % period ELSE n END)
  FROM size
)
SELECT n AS heap, plain, CASE :rule WHEN 'plain' THEN plain ELSE value END AS value FROM term;
