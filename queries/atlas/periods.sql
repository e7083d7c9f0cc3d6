-- The proved periods of single heaps, and which games are solved.
--
-- A row for each game and rule. A period is the least one, and its preperiod
-- the least heap from which it holds. Both are blank unless they are proved.
--
-- option game (game): only this game
-- option rule (rule): only this rule
-- rules: each

SELECT game, rule, period, preperiod, plain_period, plain_preperiod, classes, solved, reach, stopped
FROM games
WHERE coalesce(:game, '') IN ('', game) AND coalesce(:rule, '') IN ('', rule)
ORDER BY ordinal, rule <> 'restrictive';
