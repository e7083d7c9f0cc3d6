-- The proved periods of single heaps, and which games are solved.
--
-- There is a row for each game and rule. Each period is the least possible, and
-- its preperiod is the least heap from which the period holds. Both are blank
-- unless they are proved.
--
-- option game (game): only this game
-- option rule (rule): only this rule
-- rules: each
-- gives: periods
-- holds: Each period shown is proved for all heaps. In a solved game, the classes decide all boards. In any other game, they decide only the boards with no heap above the reach.

SELECT game, rule, period, preperiod, plain_period, plain_preperiod, classes, solved, reach,
  -- Where no classes were asked for, what matters is why the single heaps end before a period.
  -- In a game that splits heaps they have no values with the pass, and only the plain period is sought.
  coalesce((
    SELECT CASE WHEN heap < CAST(d.value AS INTEGER) THEN 'effort' ELSE 'max_heap' END
    FROM dataset d CROSS JOIN sequences s
    WHERE reach ISNULL AND d.key = 'max_heap' AND s.game = g.game AND s.rule = g.rule
      AND s.heap = (SELECT max(heap) FROM sequences WHERE game = g.game AND rule = g.rule)
      AND CASE WHEN s.value ISNULL THEN plain_period ELSE period END ISNULL), stopped) AS stopped
FROM games g
WHERE coalesce(:game, '') IN ('', game) AND coalesce(:rule, '') IN ('', rule)
ORDER BY ordinal, rule <> 'restrictive';
