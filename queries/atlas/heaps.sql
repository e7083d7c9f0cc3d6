-- The backward question: every class of boards with a given value.
--
-- Each class is listed by its smallest board. In a solved game the list is
-- complete, so an empty answer proves that no board has the value. In any other
-- game, the list covers only heaps up to a certain size, called the reach.
--
-- argument value (value): the Grundy value
-- option game (game): the game, by default the first in the file
-- option rule (rule): the pass rule
-- option nim_sum (value): only this nim-sum
-- needs: classes
-- empty: There is no such board within the reach.

WITH chart AS (
  SELECT *, CASE WHEN solved THEN 'all boards' ELSE 'heaps up to ' || reach END AS holds_for
  FROM games
  WHERE game = coalesce(nullif(:game, ''), (SELECT game FROM games WHERE ordinal = 1))
    AND coalesce(:rule, '') IN ('', rule)
  ORDER BY rule <> 'restrictive' LIMIT 1
)
SELECT heaps, heap_count, counters, plain AS nim_sum, class, holds_for
FROM chart JOIN classes USING (game, rule)
WHERE value = :value AND (coalesce(:nim_sum, '') = '' OR plain = :nim_sum)
ORDER BY class;
