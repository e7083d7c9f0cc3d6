-- The value and outcome of one position under each rule.
--
-- The outcome is for the player about to move. A rule that is not impartial has
-- an outcome and no value.
--
-- argument heaps (position): the position, such as 1+2+7
-- partial: stored
-- rules: each
-- gives: value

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
SELECT v.rule, v.value, v.outcome, v.heaps
FROM position_values v JOIN rules r ON r.name = v.rule
WHERE v.position_id = (SELECT id FROM asked)
ORDER BY r.ordinal;
