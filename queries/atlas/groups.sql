-- Which values share a nim-sum.
--
-- There is a row for each nim-sum, with the number of its classes and their
-- values. If the game is not solved, this covers only heaps up to a certain size,
-- called the reach.
--
-- option game (game): the game, by default the first in the file
-- option rule (rule): the pass rule
-- needs: classes

WITH chart AS (
  SELECT *, CASE WHEN solved THEN 'all boards' ELSE 'heaps up to ' || reach END AS holds_for
  FROM games
  WHERE game = coalesce(nullif(:game, ''), (SELECT game FROM games WHERE ordinal = 1))
    AND coalesce(:rule, '') IN ('', rule)
  ORDER BY rule <> 'restrictive' LIMIT 1
)
SELECT nim_sum, sum(classes) AS classes, count(*) AS value_count, group_concat(value, ' ') AS value_set, holds_for
-- The LIMIT keeps SQLite from dropping the order that value_set relies on.
FROM (SELECT plain AS nim_sum, value, count(*) AS classes, holds_for
      FROM chart JOIN classes USING (game, rule)
      GROUP BY plain, value ORDER BY plain, value LIMIT -1)
GROUP BY nim_sum
ORDER BY nim_sum;
