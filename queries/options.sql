-- Every legal turn from one position, and what it is worth.
--
-- Smallest first. The value of the position is the mex of to_value: the least
-- number that is missing there. Each to_outcome is for the player who moves next.
--
-- argument heaps (position): the position, such as 1+2+7
-- option rule (rule): the pass rule
-- gives: turns
-- empty: No legal turn: the player to move has lost.

-- The numbers in the text, and a 0. There are none unless it is heaps parted by + or spaces.
WITH RECURSIVE word(size, rest) AS (
  SELECT 0, ltrim(replace(:heaps, '+', ' '))
  WHERE :heaps NOT GLOB '*[^0-9+ ]*' AND :heaps NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(:heaps, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')) FROM word WHERE rest <> ''
),
-- Slot 1 is the largest. No two words have the same rest, so that breaks ties.
heap AS (SELECT w.size, count(*) AS slot FROM word w JOIN word o ON (o.size, o.rest) >= (w.size, w.rest) GROUP BY w.rest),
-- The weights of the heaps add up to the id of the position, if each has one.
asked AS (
  SELECT CASE WHEN min(weight NOTNULL OR size = 0) THEN sum(weight) END AS id
  FROM heap LEFT JOIN id_weights USING (slot, size)
)
SELECT kind, to_heaps, to_rule, to_value, to_outcome, heaps
FROM options
WHERE position_id = (SELECT id FROM asked)
  AND rule = coalesce(nullif(:rule, ''), 'restrictive')
ORDER BY to_id;
