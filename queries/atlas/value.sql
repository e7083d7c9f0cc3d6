-- The value and outcome of one position under each rule.
--
-- The outcome is for the player about to move. A solved game answers for any
-- board. Any other game answers for boards whose heaps are at most a certain
-- size, called the reach, and for a single heap whose value is stored or follows
-- from a proved period.
--
-- argument heaps (position): the position, such as 1+2+7
-- option game (game): the game, by default the first in the file
-- option rule (rule): the pass rule
-- rules: each
-- gives: value

-- The numbers in the text, and a 0. There are none unless it is heaps separated by + or spaces.
WITH RECURSIVE word(size, rest) AS (
  SELECT 0, ltrim(replace(:heaps, '+', ' '))
  WHERE :heaps NOT GLOB '*[^0-9+ ]*' AND :heaps NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(:heaps, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')) FROM word WHERE rest <> ''
),
chart AS (
  SELECT *, CASE WHEN solved THEN 'all boards' ELSE 'heaps up to ' || reach END AS holds_for
  FROM games
  WHERE game = coalesce(nullif(:game, ''), (SELECT game FROM games WHERE ordinal = 1))
    AND coalesce(:rule, '') IN ('', rule)
),
-- Add the heaps up, class by class. One past the reach has its class from the period, or none.
total(rule, class, rest) AS (
  SELECT rule, 0, (SELECT rest FROM word ORDER BY length(rest) DESC) FROM chart
  UNION ALL
  SELECT c.rule, t.sum, ltrim(ltrim(rest, '0123456789'))
  FROM total JOIN chart c ON c.rule = total.rule
  CROSS JOIN sequences s ON s.game = c.game AND s.rule = c.rule AND s.heap = CASE
    WHEN CAST(rest AS INTEGER) <= reach THEN CAST(rest AS INTEGER)
    ELSE class_preperiod + (CAST(rest AS INTEGER) - class_preperiod) % class_period END
  CROSS JOIN class_sums t ON t.game = c.game AND t.rule = c.rule AND t.a = total.class AND t.b = s.class
  WHERE rest <> '' AND CAST(rest AS INTEGER) < 1e18
),
single(n) AS (SELECT max(size) FROM word WHERE (SELECT count(*) FROM word WHERE size > 0) <= 1),
known AS (
  SELECT rule, plain, value FROM chart JOIN total USING (rule) JOIN classes USING (game, rule, class) WHERE rest = ''
  UNION
  SELECT c.rule,
    (SELECT plain FROM sequences s WHERE s.game = c.game AND s.rule = c.rule
     AND heap = CASE WHEN n > plain_preperiod THEN plain_preperiod + (n - plain_preperiod) % plain_period ELSE n END),
    value
  FROM single, chart c CROSS JOIN sequences USING (game, rule)
  WHERE heap = CASE WHEN n > preperiod THEN preperiod + (n - preperiod) % period ELSE n END
    AND value NOTNULL AND n < 1e18
)
SELECT rule, value, CASE value WHEN 0 THEN 'loss' ELSE 'win' END AS outcome,
  -- The LIMIT keeps SQLite from dropping the order.
  (SELECT coalesce(group_concat(size, '+'), '0') FROM (SELECT size FROM word WHERE size > 0 ORDER BY size LIMIT -1)) AS heaps
FROM (SELECT 'plain' AS rule, plain AS value FROM known UNION SELECT rule, value FROM known)
WHERE (SELECT count(*) FROM known) = (SELECT count(*) FROM chart)
ORDER BY rule <> 'plain', rule <> 'restrictive';
