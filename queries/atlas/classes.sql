-- The classes of a game: the sets of boards that play alike.
--
-- Two boards are in the same class if they have the same plain value, and no
-- heaps that are added to both give them different values. Each class is listed
-- by its smallest board. If the game is not solved, this covers only heaps up to
-- a certain size, called the reach.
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
SELECT class, heaps, value, plain, holds_for
FROM chart JOIN classes USING (game, rule)
ORDER BY class;
