-- The smallest board that tells two positions apart.
--
-- A company is a board that is added to both positions. The answer is the
-- smallest company that gives them different values, or 0 if their values differ
-- already. A board of every class is tried. So in a solved game, an empty answer
-- proves that there is no such company. In any other game, it proves that only
-- for heaps up to a certain size, called the reach.
--
-- argument a (position): the first position
-- argument b (position): the second position
-- option game (game): the game, by default the first in the file
-- option rule (rule): the pass rule
-- needs: classes
-- empty: No company within the reach tells them apart.

WITH RECURSIVE chart AS (
  SELECT *, CASE WHEN solved THEN 'all boards' ELSE 'heaps up to ' || reach END AS holds_for
  FROM games
  WHERE game = coalesce(nullif(:game, ''), (SELECT game FROM games WHERE ordinal = 1))
    AND coalesce(:rule, '') IN ('', rule)
  ORDER BY rule <> 'restrictive' LIMIT 1
),
typed(side, text) AS (VALUES ('a', :a), ('b', :b)),
-- Add the heaps of each text up, class by class. One past the reach has its class
-- from the period, or none. The text must be heaps separated by + or spaces.
total(side, class, rest) AS (
  SELECT side, 0, ltrim(replace(text, '+', ' ')) FROM typed
  WHERE text NOT GLOB '*[^0-9+ ]*' AND text NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(text, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT side, t.sum, ltrim(ltrim(rest, '0123456789'))
  FROM total JOIN chart c
  CROSS JOIN sequences s ON s.game = c.game AND s.rule = c.rule AND s.heap = CASE
    WHEN CAST(rest AS INTEGER) <= reach THEN CAST(rest AS INTEGER)
    ELSE class_preperiod + (CAST(rest AS INTEGER) - class_preperiod) % class_period END
  CROSS JOIN class_sums t ON t.game = c.game AND t.rule = c.rule AND t.a = total.class AND t.b = s.class
  WHERE rest <> '' AND CAST(rest AS INTEGER) < 1e18
),
beside AS (
  SELECT side, t.b AS company, value
  FROM total, chart c
  CROSS JOIN class_sums t ON t.game = c.game AND t.rule = c.rule AND t.a = total.class
  CROSS JOIN classes k ON k.game = c.game AND k.rule = c.rule AND k.class = t.sum
  WHERE rest = ''
)
SELECT heaps AS company, x.value AS value_a, y.value AS value_b, holds_for
FROM beside x JOIN beside y USING (company) CROSS JOIN chart CROSS JOIN classes USING (game, rule)
WHERE x.side = 'a' AND y.side = 'b' AND x.value <> y.value AND class = x.company
ORDER BY class LIMIT 1;
